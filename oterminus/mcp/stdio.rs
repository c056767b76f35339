//! The server's life: from the first message until stdin closes or a signal comes.

use std::io;
use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::net::UnixStream;
use tokio_util::sync::CancellationToken;

use super::desk::Desk;
use super::server::Server;
use crate::{interrupt, text};

/// Why the server ended other than by a signal or by the client's leaving.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error("The server cannot run: {}.", text::cause(.0))]
    System(#[from] io::Error),
    #[error("The client did not open with a request of the Model Context Protocol that could be answered.")]
    Opening,
}

/// The asynchronous runtime exists only in here.
pub fn serve(desk: Desk) -> Result<(), ServeError> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(listen(Arc::new(Server::new(desk))));
    // A thread may be stuck reading stdin.
    runtime.shutdown_background();
    served
}

async fn listen(server: Arc<Server>) -> Result<(), ServeError> {
    let stop = CancellationToken::new();
    tokio::spawn(stop_on_a_signal(UnixStream::from_std(interrupt::alarm()?)?, stop.clone()));
    match Arc::clone(&server).serve_with_ct(rmcp::transport::stdio_pipes(), stop.clone()).await {
        Ok(running) => _ = running.waiting().await.map_err(io::Error::other)?,
        Err(ServerInitializeError::ConnectionClosed(_) | ServerInitializeError::Cancelled) => {}
        Err(_) => return Err(ServeError::Opening),
    }
    stop.cancel();
    server.idle().await;
    Ok(())
}

async fn stop_on_a_signal(alarm: UnixStream, stop: CancellationToken) {
    while !interrupt::pending() && alarm.readable().await.is_ok() {
        // Only the flag says whether a signal came.
        let _ = alarm.try_read(&mut [0; 64]);
    }
    stop.cancel();
}
