//! Time that processes can pass to each other.

use std::ops::Add;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// A point in time by two clocks. The steady one stands still while the machine sleeps, and the wall
/// clock can be set back, so a moment has come as soon as either says so.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Moment {
    steady: Duration,
    wall: SystemTime,
}

impl Moment {
    pub fn now() -> Self {
        Self {
            steady: super::system::steady_time(),
            wall: SystemTime::now(),
        }
    }

    pub fn time_left(self) -> Duration {
        let now = Self::now();
        self.steady
            .saturating_sub(now.steady)
            .min(self.wall.duration_since(now.wall).unwrap_or_default())
    }

    pub fn time_since(self) -> Duration {
        Self::now().steady.saturating_sub(self.steady)
    }

    pub fn has_come(self) -> bool {
        self.time_left().is_zero()
    }
}

impl Add<Duration> for Moment {
    type Output = Self;

    fn add(self, later: Duration) -> Self {
        Self {
            steady: self.steady + later,
            wall: self.wall + later,
        }
    }
}
