//! Running scripts against a [`Host`].

mod host;
mod session;

pub use host::{Event, Fill, Host, Save, Saved, check_file_kind, normalize};
pub use session::{Options, Outcome, Script, Session, Slot};
