//! How often one address may start something.

use std::net::{IpAddr, Ipv6Addr};

use governor::clock::{Clock, DefaultClock};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::Result;
use crate::error::refuse;

/// Where a call comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin(IpAddr);

impl From<IpAddr> for Origin {
    fn from(address: IpAddr) -> Origin {
        Origin(match address.to_canonical() {
            // One subscriber holds a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

pub(crate) struct Limit {
    limiter: DefaultKeyedRateLimiter<Origin>,
    /// Ends the sentence "Your address has …".
    excess: &'static str,
}

impl Limit {
    pub fn new(quota: Quota, excess: &'static str) -> Limit {
        Limit { limiter: RateLimiter::keyed(quota), excess }
    }

    pub fn spend(&self, origin: Origin) -> Result<()> {
        if let Err(until) = self.limiter.check_key(&origin) {
            let seconds = until.wait_time_from(DefaultClock::default().now()).as_secs() + 1;
            refuse!(Busy, "Your address has {}. Try again in {seconds} s.", self.excess);
        }
        Ok(())
    }

    pub fn forget_idle(&self) {
        self.limiter.retain_recent();
    }
}
