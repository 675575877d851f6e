//! Politeness towards one host: it limits the open connections, spaces the requests, and keeps the pauses that the host
//! asks for with `Retry-After`. Every request waits here first.

use crate::clock::now;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use tokio::sync::{Mutex, Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep, sleep_until};

/// A host that asks for a longer pause is left to a later run.
const LONGEST_WAIT_SECONDS: u64 = 120;

pub struct RateLimiter {
    connections: Semaphore,
    last_start: Mutex<Option<Instant>>,
    delay_ms: AtomicU64,
    paused_until: AtomicU64,
}

impl RateLimiter {
    pub fn new(connections: usize, delay: Duration) -> Self {
        let delay_ms = AtomicU64::new(delay.as_millis() as u64);
        Self {
            connections: Semaphore::new(connections),
            last_start: Mutex::default(),
            delay_ms,
            paused_until: 0.into(),
        }
    }

    pub fn delay(&self) -> Duration {
        Duration::from_millis(self.delay_ms.load(Relaxed))
    }

    pub fn slow_to(&self, delay: Duration) {
        self.delay_ms.fetch_max(delay.as_millis() as u64, Relaxed);
    }

    pub fn pause_until(&self, time: u64) {
        self.paused_until.fetch_max(time, Relaxed);
    }

    pub fn paused_until(&self) -> u64 {
        self.paused_until.load(Relaxed)
    }

    pub fn is_paused_for_long(&self) -> bool {
        self.paused_until() > now() + LONGEST_WAIT_SECONDS + 1
    }

    /// Waits until a request may start. The permit stands for one connection until it is dropped. Gives `None`
    /// if the host has asked for a long pause.
    pub async fn acquire(&self) -> Option<SemaphorePermit<'_>> {
        let permit = self.connections.acquire().await.ok()?;
        let mut last_start = self.last_start.lock().await;
        let delay = self.delay();
        if let Some(start) = last_start.filter(|start| start.elapsed() < delay) {
            sleep_until(start + delay).await;
        }
        while self.paused_until() > now() {
            if self.is_paused_for_long() {
                return None;
            }
            sleep(Duration::from_millis(100)).await;
        }
        *last_start = Some(Instant::now());
        Some(permit)
    }
}
