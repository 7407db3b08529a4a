//! Signing in and out, and refusals as pages.
//!
//! A browser goes on sending a password until it is challenged again. So signing out sets a cookie,
//! under which no page is served, and signing in ends that with a challenge.

use super::problem::Problem;
use super::render::Frame;
use crate::access::{AccessDenied, CHALLENGE};
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header, request::Parts};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use headers::{Cookie, HeaderMapExt};

const SIGNED_OUT: &str = "decision_broker_signed_out";
/// Programs read these, so their refusals stay as they are.
const FOR_PROGRAMS: [&str; 5] = ["/v1/", "/metrics", "/healthz", "/servingz", "/readyz"];

fn cookie(lifetime: &str) -> [(header::HeaderName, String); 1] {
    let cookie = format!("{SIGNED_OUT}=1; Path=/; HttpOnly; SameSite=Lax{lifetime}");
    [(header::SET_COOKIE, cookie)]
}

fn refused(status: StatusCode, why: &str) -> Problem {
    let (title, advice) = match status {
        StatusCode::UNAUTHORIZED => (
            "Sign in",
            "These pages need a token that has not been revoked. Give any user name, and the token as the \
             password. `decision-broker token create` makes one. For a run's own broker, run \
             `npx decision-broker-playwright open`."
                .into(),
        ),
        _ => ("This request was refused", decision_broker_engine::text::capitalised(why) + "."),
    };
    Problem {
        status,
        title,
        advice,
    }
}

fn signed_out(frame: Frame) -> Response {
    let mut problem = refused(StatusCode::UNAUTHORIZED, "");
    if frame.path == "/sign-in" {
        let challenge = [(header::WWW_AUTHENTICATE, CHALLENGE)];
        return (cookie("; Max-Age=0"), challenge, problem.in_frame(frame)).into_response();
    }
    problem.title = "You have signed out";
    problem.advice = "On a shared computer, also close the browser.".into();
    problem.in_frame(frame)
}

pub async fn as_pages(request: Request, next: Next) -> Response {
    let path = request.uri().path();
    if FOR_PROGRAMS.iter().any(|start| path.starts_with(start)) {
        return next.run(request).await;
    }
    let (head, body) = request.into_parts();
    let frame = Frame::of(&head);
    let anonymous = |frame| Frame {
        is_signed_in: false,
        ..frame
    };
    let cookies = head.headers.typed_get::<Cookie>();
    if cookies.is_some_and(|cookies| cookies.get(SIGNED_OUT).is_some()) {
        return signed_out(anonymous(frame));
    }

    let mut response = next.run(Request::from_parts(head, body)).await;
    if let Some(problem) = response.extensions_mut().remove::<Problem>() {
        return problem.in_frame(frame);
    }
    let Some(AccessDenied(why)) = response.extensions().get() else {
        return response;
    };
    let mut page = refused(response.status(), why).in_frame(anonymous(frame));
    if response.status() == StatusCode::UNAUTHORIZED {
        let challenge = HeaderValue::from_static(CHALLENGE);
        page.headers_mut()
            .insert(header::WWW_AUTHENTICATE, challenge);
    }
    page
}

/// To the page that signing in or out began on. The address is relative, so it holds behind any proxy.
pub async fn go_back(head: Parts) -> Redirect {
    Redirect::to(&format!(".{}", Frame::of(&head).way_back))
}

pub async fn sign_out(head: Parts) -> Result<Response, Problem> {
    let site = head.headers.get("sec-fetch-site");
    if site.is_some_and(|site| site != "same-origin") {
        return Err(refused(
            StatusCode::FORBIDDEN,
            "other web pages may not sign you out",
        ));
    }
    Ok((cookie(""), go_back(head).await).into_response())
}
