//! Load and baseline for `make bench`. It is in Rust since a Node client's own time would hide the
//! broker's.

mod play;

use clap::Parser;
use decision_broker_proto::v1::AttemptRequest;
use std::{convert::Infallible, io::Write};
use tonic::transport::{Server, server::TcpIncoming};
use tonic::{Request, Response, Status, Streaming, server::Grpc};
use tonic_prost::ProstCodec;

#[derive(Parser)]
enum Command {
    /// Serves a bare tonic stream that sends each message back, and prints its port.
    Echo,
    /// Plays a tape again and again, and prints the figures as JSON.
    Play(play::Play),
}

async fn echo(
    request: axum::extract::Request,
) -> Result<axum::http::Response<tonic::body::Body>, Infallible> {
    let send_back = async |request: Request<Streaming<AttemptRequest>>| {
        Ok::<_, Status>(Response::new(request.into_inner()))
    };
    Ok(Grpc::new(ProstCodec::default())
        .streaming(tower::service_fn(send_back), request)
        .await)
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Echo => {
            let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into())?.with_nodelay(Some(true));
            writeln!(std::io::stdout(), "{}", incoming.local_addr()?.port())?;
            let routes = axum::Router::new().fallback_service(tower::service_fn(echo));
            Ok(Server::builder()
                .add_routes(routes.into())
                .serve_with_incoming(incoming)
                .await?)
        }
        Command::Play(play) => Ok(writeln!(std::io::stdout(), "{}", play.run().await?)?),
    }
}
