//! Plays one attempt's messages on many streams, and times the answer to each observation.

use anyhow::{Context, Result, bail, ensure};
use decision_broker_proto::v1::attempt_response::Message as Answer;
use decision_broker_proto::v1::{AttemptRequest, AttemptResponse, OutcomeKind, Source};
use prost::Message;
use std::{path::PathBuf, sync::Arc, time::Duration};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Streaming, client::Grpc, transport::Channel};
use tonic_prost::ProstCodec;

const PATH: &str = "/decision_broker.v1.AttemptService/Attempt";

#[derive(clap::Args)]
pub struct Play {
    /// A port on loopback.
    #[arg(long)]
    port: u16,
    /// A `start` and its observations, each after its length.
    #[arg(long)]
    tape: PathBuf,
    #[arg(long)]
    seconds: u64,
    #[arg(long, default_value_t = 1)]
    streams: u32,
    #[arg(long, default_value_t = 1)]
    connections: u32,
    /// The time that an action takes.
    #[arg(long, default_value_t = 0)]
    pause_ms: u64,
    /// The server is the echo, and no broker.
    #[arg(long)]
    echo: bool,
}

struct Worker {
    channel: Channel,
    tape: Arc<Vec<AttemptRequest>>,
    pause: Duration,
    until: Instant,
    times: Vec<Duration>,
}

impl Play {
    pub async fn run(self) -> Result<serde_json::Value> {
        let (file, mut tape) = (std::fs::read(&self.tape)?, Vec::new());
        let mut rest = file.as_slice();
        while !rest.is_empty() {
            tape.push(AttemptRequest::decode_length_delimited(&mut rest)?);
        }
        ensure!(tape.len() > 1, "the tape needs a start and an observation");
        let endpoint = Channel::from_shared(format!("http://127.0.0.1:{}", self.port))?;
        let mut channels = Vec::new();
        for _ in 0..self.connections {
            channels.push(endpoint.connect().await?);
        }

        let (tape, began, pause) = (
            Arc::new(tape),
            Instant::now(),
            Duration::from_millis(self.pause_ms),
        );
        let until = began + Duration::from_secs(self.seconds);
        let workers =
            (0..self.streams)
                .zip(channels.into_iter().cycle())
                .map(|(number, channel)| {
                    let mut worker = Worker {
                        channel,
                        tape: tape.clone(),
                        pause,
                        until,
                        times: Vec::new(),
                    };
                    tokio::spawn(async move {
                        sleep(pause * number / self.streams).await;
                        while Instant::now() < until {
                            if self.echo {
                                worker.echo().await?
                            } else {
                                worker.attempt().await?
                            }
                        }
                        anyhow::Ok(worker.times)
                    })
                });
        let times = futures::future::try_join_all(workers)
            .await?
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        let (seconds, mut times) = (began.elapsed().as_secs_f64(), times.concat());
        times.sort_unstable();
        let median = times.get(times.len() / 2).context("nothing was answered")?;
        Ok(serde_json::json!({
            "count": times.len(),
            "perSecond": times.len() as f64 / seconds,
            "medianMs": median.as_secs_f64() * 1000.0,
        }))
    }
}

impl Worker {
    async fn open<Reply: Message + Default + 'static>(
        &self,
    ) -> Result<(mpsc::Sender<AttemptRequest>, Streaming<Reply>)> {
        let ((requests, outgoing), mut grpc) = (mpsc::channel(2), Grpc::new(self.channel.clone()));
        requests.send(self.tape[0].clone()).await?;
        grpc.ready().await?;
        let request = Request::new(ReceiverStream::new(outgoing));
        let mut replies = grpc
            .streaming(request, PATH.parse()?, ProstCodec::default())
            .await?
            .into_inner();
        replies.message().await?;
        Ok((requests, replies))
    }

    /// The message is copied before the clock starts.
    async fn exchange<Reply>(
        &mut self,
        (requests, replies): &mut (mpsc::Sender<AttemptRequest>, Streaming<Reply>),
        at: usize,
    ) -> Result<Reply> {
        let (message, began) = (self.tape[at].clone(), Instant::now());
        requests.send(message).await?;
        let reply = replies.message().await?.context("the stream ended early")?;
        self.times.push(began.elapsed());
        if !self.pause.is_zero() && at + 1 < self.tape.len() {
            sleep(self.pause).await;
        }
        Ok(reply)
    }

    async fn echo(&mut self) -> Result<()> {
        let mut stream = self.open::<AttemptRequest>().await?;
        while Instant::now() < self.until {
            for at in 1..self.tape.len() {
                self.exchange(&mut stream, at).await?;
            }
        }
        Ok(())
    }

    async fn attempt(&mut self) -> Result<()> {
        let mut stream = self.open::<AttemptResponse>().await?;
        for at in 1..self.tape.len() {
            match self.exchange(&mut stream, at).await?.message {
                Some(Answer::Decision(decision)) if decision.source() == Source::Route => {}
                other => bail!("expected a replayed decision, and got {other:?}"),
            }
        }
        match stream.1.message().await?.and_then(|reply| reply.message) {
            Some(Answer::Outcome(outcome)) if outcome.kind() == OutcomeKind::Completed => {}
            other => bail!("expected completion, and got {other:?}"),
        }
        ensure!(
            stream.1.message().await?.is_none(),
            "a message came after the outcome"
        );
        Ok(())
    }
}
