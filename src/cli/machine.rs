//! What this machine has to offer.

use std::num::NonZero;
use std::sync::OnceLock;

use sysinfo::{MemoryRefreshKind, System};

/// Half of the least of the machine's memory, the container's and `ulimit -v`.
///
/// The other half is for the boards at rest, thread stacks and the allocator's slack.
pub fn default_memory() -> usize {
    static BYTES: OnceLock<usize> = OnceLock::new();
    *BYTES.get_or_init(|| {
        let least = installed_memory().into_iter().chain(address_space()).min();
        usize::try_from(least.unwrap_or(2 << 30) / 2).unwrap_or(usize::MAX / 4)
    })
}

pub fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
}

fn installed_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let total = Some(system.total_memory()).filter(|&total| total > 0)?;
    Some(system.cgroup_limits().map_or(total, |container| container.total_memory.min(total)))
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
