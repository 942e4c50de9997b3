//! How often one address may start something, and how much it may have going at once.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};

use governor::clock::{Clock, DefaultClock};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::error::refuse;
use crate::{Error, Result};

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
        self.spend_many(origin, NonZeroU32::MIN)
    }

    /// `count` must be within the quota.
    pub fn spend_many(&self, origin: Origin, count: NonZeroU32) -> Result<()> {
        if let Err(until) = self.limiter.check_key_n(&origin, count).map_err(Error::internal)? {
            let seconds = until.wait_time_from(DefaultClock::default().now()).as_secs() + 1;
            refuse!(Busy, "Your address has {}. Try again in {seconds} s.", self.excess);
        }
        Ok(())
    }

    pub fn forget_idle(&self) {
        self.limiter.retain_recent();
    }
}

/// In all, and by address.
type Taken = Arc<Mutex<(u32, HashMap<Origin, u32>)>>;

/// Places of which there are only so many, and of which no address may take all.
pub(crate) struct Places {
    taken: Taken,
    in_all: u32,
    an_address: u32,
    what: &'static str,
}

/// Given back when dropped.
pub(crate) struct Place(Taken, Origin);

impl Places {
    pub fn new(what: &'static str, in_all: u32, an_address: u32) -> Places {
        Places { taken: Arc::default(), in_all, an_address, what }
    }

    pub fn take(&self, origin: Origin) -> Result<Place> {
        let (all, by_address) = &mut *self.taken.lock().unwrap();
        if *all >= self.in_all || by_address.get(&origin) >= Some(&self.an_address) {
            refuse!(Busy, "Too many {} at once. Try again in a moment.", self.what);
        }
        *all += 1;
        *by_address.entry(origin).or_default() += 1;
        Ok(Place(self.taken.clone(), origin))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let (all, by_address) = &mut *self.0.lock().unwrap();
        *all -= 1;
        if let Some(more @ 2..) = by_address.remove(&self.1) {
            by_address.insert(self.1, more - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_address_takes_every_place() {
        let places = Places::new("tests", 3, 2);
        let take = |address: &str| places.take(address.parse::<IpAddr>().unwrap().into());
        let (first, _second) = (take("2001:db8::1").unwrap(), take("2001:db8::2").unwrap());
        assert!(take("2001:db8::3").is_err(), "one subscriber holds the whole /64");
        let _third = take("192.0.2.1").unwrap();
        assert!(take("192.0.2.2").is_err());
        drop(first);
        assert!(take("2001:db8::3").is_ok());
    }
}
