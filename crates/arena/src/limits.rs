//! How often one address may start something, and how much it may have going at once.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use governor::Quota;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::refuse;
use crate::nodes::{News, Outbox};
use crate::{Result, now};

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

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

type Nanos = i64;

/// For each limit and spender, when the allowance will be whole again. Every server has a copy, and
/// tells the others what is spent on it. Spendings that cross on the way are all let through, but
/// all counted, so they are paid for by a longer wait.
#[derive(Clone)]
pub(crate) struct Ledger {
    whole_at: Arc<Mutex<HashMap<u64, Nanos>>>,
    outbox: Outbox,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Spending {
    account: u64,
    cost: Nanos,
    whole_at: Nanos,
}

pub(crate) struct Limit {
    ledger: Ledger,
    quota: Quota,
    /// A sentence for whoever is refused, which also tells this limit from the others.
    excess: &'static str,
}

fn nanos() -> Nanos {
    now() * 1_000_000
}

impl Ledger {
    pub fn new(outbox: &Outbox) -> Ledger {
        Ledger { whole_at: Arc::default(), outbox: outbox.clone() }
    }

    pub fn limit(&self, quota: Quota, excess: &'static str) -> Limit {
        Limit { ledger: self.clone(), quota, excess }
    }

    /// Counts what was spent on another server.
    pub fn add(&self, spent: Spending) {
        let mut accounts = self.whole_at.lock().unwrap();
        let whole_at = accounts.entry(spent.account).or_default();
        *whole_at = (nanos().max(*whole_at) + spent.cost).max(spent.whole_at);
    }

    /// For a server that is new, or has missed some news.
    pub fn tell_all(&self) {
        for (&account, &whole_at) in self.whole_at.lock().unwrap().iter() {
            self.outbox.say(|| News::Spent(Spending { account, cost: 0, whole_at }));
        }
    }

    pub fn forget_idle(&self) {
        let now = nanos();
        self.whole_at.lock().unwrap().retain(|_, whole_at| *whole_at > now);
    }
}

impl Limit {
    /// `who` is an [`Origin`], or any other name for the spender.
    pub fn spend(&self, who: impl Display) -> Result<()> {
        self.spend_many(who, NonZeroU32::MIN)
    }

    /// `count` must be within the quota.
    pub fn spend_many(&self, who: impl Display, count: NonZeroU32) -> Result<()> {
        self.book(who, count, Duration::ZERO).map(drop)
    }

    /// Waits for the allowance, if that takes no longer than `patience`.
    pub async fn wait_to_spend(&self, who: impl Display, patience: Duration) -> Result<()> {
        tokio::time::sleep(self.book(who, NonZeroU32::MIN, patience)?).await;
        Ok(())
    }

    /// Gives the time until the allowance covers what was booked.
    fn book(&self, who: impl Display, count: NonZeroU32, patience: Duration) -> Result<Duration> {
        let name = Sha256::digest(format!("{} {who}", self.excess));
        let account = u64::from_le_bytes(*name.first_chunk().expect("a hash has 32 bytes"));
        let worth =
            |count: NonZeroU32| (self.quota.replenish_interval() * count.get()).as_nanos() as Nanos;
        let (now, cost) = (nanos(), worth(count));

        let mut accounts = self.ledger.whole_at.lock().unwrap();
        let whole_at = accounts.get(&account).map_or(now, |&at| at.max(now)) + cost;
        let wait =
            Duration::from_nanos((whole_at - now - worth(self.quota.burst_size())).max(0) as u64);
        if wait > patience {
            let seconds = (wait - patience).as_secs() + 1;
            refuse!(Busy, "{} Try again in {seconds} s.", self.excess);
        }
        accounts.insert(account, whole_at);
        self.ledger.outbox.say(|| News::Spent(Spending { account, cost, whole_at }));
        Ok(wait)
    }
}

/// In all, and by address.
type Taken = Arc<Mutex<(u32, HashMap<Origin, u32>)>>;

/// Places of which a node has only so many, and of which no address may take all.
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
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn server(an_hour: u32) -> Limit {
        Ledger::new(&Outbox::new(true))
            .limit(Quota::per_hour(an_hour.try_into().unwrap()), "Too many.")
    }

    fn pass_on(from: &Limit, to: &Limit) {
        for news in from.ledger.outbox.take() {
            let News::Spent(spending) = news else { panic!("a ledger tells only of spending") };
            to.ledger.add(spending);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn two_servers_allow_what_one_would(
            quota in 1..20u32,
            doors in prop::collection::vec(0..2usize, 20..40),
        ) {
            let servers = [server(quota), server(quota)];
            for (door, spent) in doors.into_iter().zip(0..) {
                prop_assert_eq!(servers[door].spend("anna").is_ok(), spent < quota);
                pass_on(&servers[door], &servers[1 - door]);
            }
            prop_assert!(servers[0].spend("ben").is_ok());
        }
    }

    #[test]
    fn spendings_that_cross_are_paid_for_and_a_new_server_is_told() {
        let (a, b, new) = (server(1), server(1), server(1));
        assert!(a.spend("anna").is_ok() && b.spend("anna").is_ok());
        pass_on(&a, &b);
        pass_on(&b, &a);
        a.ledger.tell_all();
        pass_on(&a, &new);
        for server in [a, b, new] {
            let wait = server.book("anna", NonZeroU32::MIN, Duration::MAX).unwrap();
            assert_eq!(wait.as_secs().div_ceil(600), 12, "two hours");
        }
    }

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
