//! The exit statuses that scripts rely on.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    BadUsage = 2,
    Stopped = 3,
}
