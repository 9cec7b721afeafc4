// Package origin refuses the requests that another site's page can make a
// browser send: with that site's Origin or, after DNS rebinding, its Host.
package origin

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Check returns an error unless r has no Origin, or that of the server itself
// or of one of hosts. If r arrived on a loopback address it must also pass CheckHost.
func Check(r *http.Request, hosts []string) error {
	if localAddress(r).IsLoopback() {
		if err := CheckHost(r, hosts); err != nil {
			return err
		}
	}
	for _, origin := range r.Header["Origin"] {
		u, err := url.Parse(origin)
		if err != nil || u.Host == "" || !strings.EqualFold(u.Host, r.Host) && !listed(u.Host, hosts) {
			return fmt.Errorf("the Origin %q is not allowed", origin)
		}
	}
	return nil
}

// CheckHost returns an error unless r's Host is a loopback name, the address
// that r arrived on, or one of hosts.
func CheckHost(r *http.Request, hosts []string) error {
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
