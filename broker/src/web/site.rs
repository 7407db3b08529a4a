//! Where this broker is, as people and workers reach it.

use std::net::SocketAddr;
use url::Url;

pub struct Site {
    /// The path of `server.public_url`, with no slash at its end.
    pub root: String,
    pub grpc_url: String,
    pub needs_token: bool,
}

impl Site {
    pub fn new(public_url: &str, grpc: SocketAddr, has_tls: bool, needs_token: bool) -> Self {
        let public = Url::parse(public_url).ok();
        let scheme = if has_tls { "https" } else { "http" };
        let grpc_url = match public.as_ref().and_then(Url::host_str) {
            Some(host) if grpc.ip().is_unspecified() => {
                format!("{scheme}://{host}:{}", grpc.port())
            }
            _ => format!("{scheme}://{grpc}"),
        };
        let path = public.as_ref().map_or("", Url::path);
        Site {
            root: path.trim_end_matches('/').into(),
            grpc_url,
            needs_token,
        }
    }

    /// A request's path and query without the root, if they begin with it.
    pub(super) fn below_root(&self, asked: &str) -> Option<String> {
        let rest = asked
            .strip_prefix(&self.root)
            .filter(|_| !self.root.is_empty())?;
        match rest.chars().next() {
            Some('/') => Some(rest.into()),
            Some('?') | None => Some(format!("/{rest}")),
            Some(_) => None,
        }
    }
}
