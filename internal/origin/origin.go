// Package origin refuses the requests that another site's page can make a
// browser send: with that site's Origin or, after DNS rebinding, its Host.
package origin

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Check returns an error if r fails CheckRebinding, or has an Origin other than
// that of the server itself or of one of hosts.
func Check(r *http.Request, hosts []string) error {
	return cmp.Or(CheckRebinding(r, hosts), checkOrigin(r, hosts))
}

// CheckStrict is Check with the rule on Host held on every address, not on loopback alone.
func CheckStrict(r *http.Request, hosts []string) error {
	return cmp.Or(checkHost(r, hosts), checkOrigin(r, hosts))
}

// CheckRebinding returns an error if r reached a loopback address under a name
// that is not in hosts. A web page whose own name has been pointed at loopback
// calls that way, and the browser takes it for the same origin.
func CheckRebinding(r *http.Request, hosts []string) error {
	if !localAddress(r).IsLoopback() {
		return nil
	}
	return checkHost(r, hosts)
}

func checkOrigin(r *http.Request, hosts []string) error {
	for _, origin := range r.Header["Origin"] {
		u, err := url.Parse(origin)
		if err != nil || u.Host == "" || !strings.EqualFold(u.Host, r.Host) && !listed(u.Host, hosts) {
			return fmt.Errorf("the Origin %q is not allowed", origin)
		}
	}
	return nil
}

// checkHost returns an error unless r's Host is a loopback name, the address
// that r arrived on, or one of hosts.
func checkHost(r *http.Request, hosts []string) error {
	name := hostname(r.Host)
	if strings.EqualFold(name, "localhost") || listed(r.Host, hosts) {
		return nil
	}
	if ip, err := netip.ParseAddr(name); err == nil && (ip.IsLoopback() || ip == localAddress(r)) {
		return nil
	}
	return fmt.Errorf("the Host %q is not allowed", r.Host)
}

// listed reports whether hosts has host, with its port or with none.
func listed(host string, hosts []string) bool {
	return slices.ContainsFunc(hosts, func(allowed string) bool {
		return strings.EqualFold(allowed, host) || strings.EqualFold(allowed, hostname(host))
	})
}

func hostname(host string) string { return (&url.URL{Host: host}).Hostname() }

func localAddress(r *http.Request) netip.Addr {
	if address, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok {
		return address.AddrPort().Addr().Unmap()
	}
	return netip.Addr{}
}
