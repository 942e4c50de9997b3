//! Keeps a stranger's address from reaching the operator's own machine or network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;
use std::sync::Arc;

use ipnet::{Ipv4Net, Ipv6Net};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use crate::{Address, Invalid};

const fn v4(a: u8, b: u8, c: u8, d: u8, bits: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::new(a, b, c, d), bits)
}

const fn v6(a: u16, b: u16, bits: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(a, b, 0, 0, 0, 0, 0, 0), bits)
}

const SPECIAL_V4: [Ipv4Net; 15] = [
    v4(0, 0, 0, 0, 8),        // this host
    v4(10, 0, 0, 0, 8),       // private
    v4(100, 64, 0, 0, 10),    // carriers' NAT, and overlay networks
    v4(127, 0, 0, 0, 8),      // loopback
    v4(168, 63, 129, 16, 32), // the host of an Azure machine
    v4(169, 254, 0, 0, 16),   // link-local
    v4(172, 16, 0, 0, 12),    // private
    v4(192, 0, 0, 0, 24),     // protocol assignments
    v4(192, 0, 2, 0, 24),     // documentation
    v4(192, 88, 99, 0, 24),   // 6to4 relays
    v4(192, 168, 0, 0, 16),   // private
    v4(198, 18, 0, 0, 15),    // benchmarking
    v4(198, 51, 100, 0, 24),  // documentation
    v4(203, 0, 113, 0, 24),   // documentation
    v4(224, 0, 0, 0, 3),      // multicast, reserved and broadcast
];

const GLOBAL_V6: Ipv6Net = v6(0x2000, 0, 3);

const SPECIAL_V6: [Ipv6Net; 3] = [
    v6(0x2001, 0, 23),     // protocol assignments, Teredo among them
    v6(0x2001, 0xdb8, 32), // documentation
    v6(0x3fff, 0, 20),     // documentation
];

/// Whether an address belongs to the public internet.
pub fn is_public(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => !SPECIAL_V4.iter().any(|range| range.contains(&ip)),
        IpAddr::V6(ip) => match ip.segments() {
            // IPv4-mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
            [0, 0, 0, 0, 0, 0xffff, high, low]
            | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
            | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            _ => GLOBAL_V6.contains(&ip) && !SPECIAL_V6.iter().any(|range| range.contains(&ip)),
        },
    }
}

/// A value of `--allow-agent-host`: a name or an IP address, on every port or on one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllowedHost {
    host: Host,
    port: Option<u16>,
}

impl std::fmt::Display for AllowedHost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

impl FromStr for AllowedHost {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<AllowedHost, Invalid> {
        let text = text.trim();
        if let Ok(ip) = text.parse() {
            return Ok(AllowedHost { host: Host::Ipv6(ip), port: None });
        }
        let url = text.parse::<Address>()?.0;
        let host = url.host().expect("a web address has a host").to_owned();
        // The parser drops a port that is the scheme's usual one.
        let usual = url.port_or_known_default().filter(|port| text.contains(&format!(":{port}")));
        Ok(AllowedHost { host, port: url.port().or(usual) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "The address is not on the public internet. The arena's operator can allow it with --allow-agent-host."
)]
pub(crate) struct Refused;

/// An address passes [`Guard::admit`] before each call, and a name's IP addresses are then vetted
/// as the connection is made, so a name cannot change its meaning in between.
#[derive(Clone, Debug)]
pub(super) struct Guard(pub Arc<[AllowedHost]>);

impl Guard {
    fn lists_name(&self, name: &str) -> bool {
        self.0.iter().any(|allowed| matches!(&allowed.host, Host::Domain(own) if own == name))
    }

    fn allows(&self, host: &Host<&str>, port: Option<u16>) -> bool {
        self.0.iter().any(|own| own.host == *host && (own.port.is_none() || own.port == port))
    }

    /// Checks what the resolver never sees: literals and ports.
    pub fn admit(&self, url: &Url) -> Result<(), Refused> {
        let host = url.host().ok_or(Refused)?;
        let needs_no_leave = match host {
            Host::Domain(name) => !self.lists_name(name),
            Host::Ipv4(ip) => is_public(ip.into()),
            Host::Ipv6(ip) => is_public(ip.into()),
        };
        (needs_no_leave || self.allows(&host, url.port_or_known_default()))
            .then_some(())
            .ok_or(Refused)
    }

    /// Keeps those of a name's addresses that may be called.
    pub fn vet(
        &self,
        name: &str,
        found: impl Iterator<Item = SocketAddr>,
    ) -> Result<Vec<SocketAddr>, Refused> {
        let permitted = |socket: &SocketAddr| {
            let literal = match socket.ip() {
                IpAddr::V4(ip) => Host::Ipv4(ip),
                IpAddr::V6(ip) => Host::Ipv6(ip),
            };
            is_public(socket.ip()) || self.lists_name(name) || self.allows(&literal, None)
        };
        let kept: Vec<_> = found.filter(permitted).collect();
        if kept.is_empty() { Err(Refused) } else { Ok(kept) }
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.clone();
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            Ok(Box::new(guard.vet(name.as_str(), found)?.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn guard(hosts: &[&str]) -> Guard {
        Guard(hosts.iter().map(|host| host.parse().unwrap()).collect())
    }

    #[test]
    fn only_the_public_internet_is_public() {
        let public = "1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 \
            172.32.0.0 198.20.0.0 223.255.255.255 2606:4700::1 2001:200::1 ::ffff:8.8.8.8";
        let other = "0.0.0.0 10.1.2.3 100.64.0.0 127.0.0.1 127.255.0.9 169.254.1.1 172.16.0.0 \
            172.31.255.255 192.0.0.8 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 \
            ::10.0.0.1 ::ffff:127.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:c0a8:101::1 2001::1 \
            2001:db8::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
        for (list, expected) in [(public, true), (other, false)] {
            for ip in list.split(' ') {
                assert_eq!(is_public(ip.parse().unwrap()), expected, "{ip}");
            }
        }
    }

    #[test]
    fn a_literal_needs_leave_in_any_spelling() {
        let guard = guard(&["10.0.0.5", "127.0.0.1:9000", "::1", "Box.lan:443", "http://pi:80/a"]);
        let admits = |text: &str| guard.admit(&text.parse::<Address>().unwrap().0).is_ok();
        for text in ["10.0.0.5:1", "127.0.0.1:9000", "[::1]:2", "https://box.lan", "pi", "8.8.8.8"]
        {
            assert!(admits(text), "{text}");
        }
        let others = "10.0.0.6 127.0.0.1:9001 2130706433 0x7f.1 0177.0.0.1 [::ffff:7f00:1] \
            box.lan:22 pi:81 a.com@127.0.0.1";
        for text in others.split(' ') {
            assert!(!admits(text), "{text}");
        }
    }

    #[test]
    fn a_name_keeps_only_its_permitted_addresses() {
        let found: [SocketAddr; 3] =
            ["10.0.0.5:0", "10.0.0.6:0", "8.8.8.8:0"].map(|s| s.parse().unwrap());
        let kept = |hosts, count| guard(hosts).vet("box", found.into_iter().take(count));
        assert_eq!(kept(&[], 3), Ok(vec![found[2]]));
        assert_eq!(kept(&["other", "10.0.0.5:80"], 2), Err(Refused));
        assert_eq!(kept(&["10.0.0.5"], 2), Ok(vec![found[0]]));
        assert_eq!(kept(&["box"], 3), Ok(found.to_vec()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn wrapping_an_address_in_ipv6_changes_nothing(bits: u32) {
            let (ip, wide) = (Ipv4Addr::from(bits), u128::from(bits));
            for wrapped in [0xffff << 32 | wide, 0x64_ff9b << 96 | wide, 0x2002 << 112 | wide << 80] {
                prop_assert_eq!(is_public(Ipv6Addr::from(wrapped).into()), is_public(ip.into()));
            }
        }
    }
}
