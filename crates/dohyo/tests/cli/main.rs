//! The built binary against a provider on loopback. One test binary, because each takes long to link.

mod accounts;
mod browser;
mod debate;
mod duel;
mod embedded;
mod faults;
mod home;
mod league;
mod money;
mod provider;
mod server;
mod settings;
mod site;
mod twenty;
