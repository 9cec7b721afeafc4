package redisstore

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/url"
	"os"
	goruntime "runtime"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/runtime"
)

// keys names what one application keeps in Redis.
type keys struct{ prefix, version string }

// The braces put an application's keys in one slot of a cluster, as scripts need.
func newKeys(app, version string) keys {
	return keys{"toolgen:1:{" + url.QueryEscape(app) + "}:", version}
}

func (k keys) name(parts ...string) string {
	for i, part := range parts {
		parts[i] = url.QueryEscape(part)
	}
	return k.prefix + strings.Join(parts, ":")
}

func (k keys) app() string                       { return k.name("app") }
func (k keys) tool(tool, instance string) string { return k.name("tool", tool, instance) }
func (k keys) run(run string) string             { return k.name("run", run) }

// pending returns the keys of the pending calls, which replicas of every version share.
func (k keys) pending() []string {
	return []string{k.name("pending", "records"), k.name("pending", "by-time"), k.name("pending", "by-run")}
}

// of returns a result's own key, and then those of the generations that it belongs to.
func (k keys) of(key runtime.Key) []string {
	rest := sha256.Sum256([]byte(k.name(k.version, key.Version, key.Run, key.Arguments)))
	result := k.name("result", key.Tool, key.Instance, hex.EncodeToString(rest[:]))
	names := []string{result, k.app(), k.tool(key.Tool, key.Instance)}
	if key.Run != "" {
		names = append(names, k.run(key.Run))
	}
	return names
}

var executableDigest = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if goruntime.GOOS == "linux" {
		path, err = "/proc/self/exe", nil // still this program after a deployment has replaced its file
	}
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	h := sha256.New()
	_, err = io.Copy(h, file)
	return hex.EncodeToString(h.Sum(nil)), err
})
