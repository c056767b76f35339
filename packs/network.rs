use super::*;

#[derive(Pack)]
#[pack(id = "network", disabled_in(beginner, safe, developer))]
pub struct Network;

/// Read-only checks that contact another host.
#[derive(Capability)]
#[capability(id = "network_diagnostics", label = "Network diagnostics", pack = Network)]
pub struct NetworkDiagnostics;

/// Check that a host answers.
#[derive(Command)]
#[command(name = "ping", capability = NetworkDiagnostics, risk = safe, maturity = structured)]
#[command(network, privileged)]
#[phrase(
    "ping|icmp|echo_request|reach|reachable|alive|online|respond|latency|connectivity|connect|answer, {host}"
)]
#[phrase("{host} is? up|down")]
#[words(
    "host server machine test network send packet request echo icmp ping connection up or down reachable \
     respond website site whether"
)]
#[example("ping localhost 2 times", "ping -c 2 localhost")]
#[refuses("ping -f example.com", "ping -c 1000 example.com", "ping 192.0.2.0/24")]
#[note("`ping` always has a count, of at most 10.")]
#[says("Check that {host} answers, with {count} packets")]
pub struct Ping {
    /// Send this many packets.
    #[flag("-c", default = "4")]
    #[cue("{} time|packet|ping|request|echo|icmp|try|probe")]
    #[cue("once", "1")]
    #[cue("twice", "2")]
    count: Number<1, 10>,
    /// The host.
    #[operand(ask = "Which host?")]
    host: Host,
}

/// Fetch a URL's HTTP headers.
#[derive(Command)]
#[command(name = "curl", capability = NetworkDiagnostics, risk = safe, maturity = structured, network)]
// `-q` skips .curlrc only as the first option.
#[command(hardening = "-q -g --proto =http,https --proto-redir =http,https --no-progress-meter")]
#[command(unset = "SSLKEYLOGFILE QLOGDIR CURL_HOME")]
#[operation("http_head")]
#[phrase("header|status|head|response|http, {url}")]
#[phrase("up|down|respond|reachable|alive|online|working|curl|answer|redirect, {url:url}")]
#[words(
    "http https header status code response return request send fetch website site server url give back \
     page up or down only retrieve"
)]
#[example("show the HTTP headers of https://example.com", "curl -I https://example.com")]
#[refuses(
    "curl https://example.com",
    "curl -X POST https://example.com",
    "curl -I https://me:pw@example.com",
    "curl -I file:///etc/passwd"
)]
#[note("Only HEAD requests: no other method, body, header, cookie, credential or download.")]
#[says("Fetch the HTTP headers of {url}[{head?}][{silent?}][{location?}, following redirects]")]
pub struct Curl {
    /// Ask for the headers only.
    #[flag("-I", "--head", selects)]
    head: bool,
    /// Show no progress or errors.
    #[flag("-s", "--silent")]
    silent: bool,
    /// Follow redirects.
    #[flag("-L", "--location")]
    #[cue("follow redirect")]
    location: bool,
    /// The address.
    #[operand(ask = "Which URL?")]
    url: HttpUrl,
}

choice! {
    pub enum Record {
        A = "A", Aaaa = "AAAA" | "aaaa", Cname = "CNAME" | "cname", Mx = "MX" | "mx", Ns = "NS" | "ns",
        Txt = "TXT" | "txt", Soa = "SOA" | "soa", Srv = "SRV" | "srv", Caa = "CAA" | "caa",
        Ptr = "PTR" | "ptr",
    }
}

/// Look up DNS records.
#[derive(Command)]
#[command(name = "dig", capability = NetworkDiagnostics, risk = safe, maturity = structured, network)]
#[phrase("dns|dig|resolve|ip|lookup|look_up|record|address, {domain}")]
#[phrase("mail|email server|exchanger|exchange|handle, {domain}", record = "MX")]
#[phrase("handle|receive mail|email, {domain}", record = "MX")]
#[phrase("nameserver|name_server, {domain}", record = "NS")]
#[words(
    "dns record ip address resolve lookup look_up query domain host hostname name perform point website \
     site server behind ipv4 authoritative type find"
)]
#[example("MX records for example.com", "dig example.com MX")]
#[refuses("dig -f names.txt", "dig example.com AXFR")]
#[note("Even a read-only check shows your address and your question to other hosts.")]
#[says("Look up [{reverse?}the name|the {record} records|the address] of {domain}[{short?}]")]
pub struct Dig {
    /// Print only the answer.
    #[flag("+short")]
    #[cue("short")]
    short: bool,
    /// Look up the name of an address.
    #[flag("-x")]
    #[cue("reverse")]
    reverse: bool,
    /// The name to look up.
    #[operand(alias = "host", ask = "Which domain?")]
    domain: Host,
    /// The type of record.
    #[operand]
    #[cue("{}")]
    #[cue("ipv6", "AAAA")]
    record: Option<Record>,
}

/// Look up a name or an address in DNS.
#[derive(Command)]
#[command(name = "nslookup", capability = NetworkDiagnostics, risk = safe, maturity = structured, network)]
#[phrase("nslookup, {domain}")]
#[words("run use dns lookup look_up")]
#[example("run nslookup for example.com", "nslookup example.com")]
#[refuses("nslookup", "nslookup example.com 192.0.2.1")]
#[says("Look up {domain} in DNS")]
pub struct Nslookup {
    /// The name or address.
    #[operand(alias = "host")]
    domain: Host,
}
