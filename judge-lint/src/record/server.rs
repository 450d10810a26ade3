//! Serves HTTP on one thread, and gives each request a thread of its own, in which it may block.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use http_body_util::BodyExt;
use hyper::body::{Body, Bytes, Frame, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};

/// Calls under way; further ones wait.
const MAX_CALLS: usize = 4096;
/// How far an upstream may run ahead of a slow caller.
const CHUNKS_IN_WAITING: usize = 2;

pub trait Handler: Send + Sync + 'static {
    fn handle(&self, request: Request<Bytes>, responder: Responder);
}

/// Dropping it unused closes the connection.
pub struct Responder(oneshot::Sender<Response<Chunks>>);

/// Sends a body as it comes. Dropping it ends the body.
pub struct BodySender(mpsc::Sender<io::Result<Bytes>>);

struct Chunks {
    receiver: mpsc::Receiver<io::Result<Bytes>>,
    error: Option<io::Error>,
}

impl Responder {
    pub fn start(self, head: Response<()>) -> BodySender {
        let (sender, receiver) = mpsc::channel(CHUNKS_IN_WAITING);
        // If the caller has left, the first chunk finds that out.
        let _ = self.0.send(head.map(|()| Chunks { receiver, error: None }));
        BodySender(sender)
    }
}

impl BodySender {
    /// False if the caller has left.
    pub fn send(&self, chunk: Bytes) -> bool {
        self.0.blocking_send(Ok(chunk)).is_ok()
    }

    /// Breaks the connection, so that the caller does not take a part for the whole.
    pub fn abort(self, error: io::Error) {
        let _ = self.0.blocking_send(Err(error));
    }
}

impl Body for Chunks {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        if let Some(error) = self.error.take() {
            return Poll::Ready(Some(Err(error)));
        }
        match std::task::ready!(self.receiver.poll_recv(context)) {
            // On an error hyper drops what it has not yet written, so it first gets a turn to write.
            Some(Err(error)) => {
                self.error = Some(error);
                context.waker().wake_by_ref();
                Poll::Pending
            }
            chunk => Poll::Ready(chunk.map(|chunk| chunk.map(Frame::data))),
        }
    }
}

/// Serves in the background until the process ends.
pub fn start(listener: std::net::TcpListener, handler: Arc<impl Handler>) -> io::Result<()> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.max_blocking_threads(MAX_CALLS).enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
    std::thread::spawn(move || runtime.block_on(accept(listener, handler)));
    Ok(())
}

async fn accept(listener: TcpListener, handler: Arc<impl Handler>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, until some call ends.
            tokio::time::sleep(Duration::from_millis(10)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let handler = handler.clone();
        let service = service_fn(move |request| answer(request, handler.clone()));
        let mut builder = http1::Builder::new();
        tokio::spawn(
            builder.auto_date_header(false).serve_connection(TokioIo::new(stream), service),
        );
    }
}

async fn answer(
    request: Request<Incoming>,
    handler: Arc<impl Handler>,
) -> anyhow::Result<Response<Chunks>> {
    let (head, body) = request.into_parts();
    let request = Request::from_parts(head, body.collect().await?.to_bytes());
    let (sender, response) = oneshot::channel();
    tokio::task::spawn_blocking(move || handler.handle(request, Responder(sender)));
    Ok(response.await?)
}
