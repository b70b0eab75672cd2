package localserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
)

// A Proxy is a throwaway PgBouncer, nginx or Redis Sentinel in front of another server.
type Proxy struct {
	*Process
	// URL reaches that server through it.
	URL string
}

// StartPgBouncer pools a database's connections by transaction, over three sessions.
func StartPgBouncer(ctx context.Context, databaseURL string) (*Proxy, error) {
	database, err := url.Parse(databaseURL)
	if err != nil {
		return nil, err
	}
	owner, err := unprivilegedUser()
	if err != nil {
		return nil, err
	}
	password, _ := database.User.Password()
	return startProxy(ctx, Spec{Path: "pgbouncer", Args: []string{configFile}, user: owner}, func(addr *net.TCPAddr) (config, address string) {
		return fmt.Sprintf(`[databases]
%s = host=%s port=%s user=%s password=%s
[pgbouncer]
listen_addr = %s
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
`, databaseName(databaseURL), database.Hostname(), database.Port(), database.User.Username(), password, addr.IP, addr.Port),
			strings.Replace(databaseURL, database.Host, addr.String(), 1)
	})
}

// StartNginx passes every request to a URL, with nginx's defaults but for the
// directives given. They may name the cache zone "replies".
func StartNginx(ctx context.Context, upstream, directives string) (*Proxy, error) {
	return startProxy(ctx, Spec{Path: "nginx", Args: []string{"-p", ".", "-c", configFile, "-e", "stderr"}}, func(addr *net.TCPAddr) (config, address string) {
		return fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; events {}
http {
	access_log off;
	client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
	proxy_cache_path cache keys_zone=replies:1m;
	server { listen %s; location / { proxy_pass %s; %s } }
}
`, addr, upstream, directives), "http://" + addr.String()
	})
}

// StartSentinel watches a primary and its replicas, and soon gives up on a dead one.
func StartSentinel(ctx context.Context, primary *Redis) (*Proxy, error) {
	return startProxy(ctx, Spec{Path: "redis-server", Args: []string{configFile, "--sentinel"}}, func(addr *net.TCPAddr) (config, address string) {
		return fmt.Sprintf("bind %s\nport %d\nsentinel monitor boards %s %d 1\nsentinel down-after-milliseconds boards 500\nsentinel failover-timeout boards 3000\n",
			addr.IP, addr.Port, primary.addr.IP, primary.addr.Port), "redis://" + addr.String() + "?master_name=boards"
	})
}

const configFile = "server.conf"

func startProxy(ctx context.Context, spec Spec, describe func(*net.TCPAddr) (config, address string)) (*Proxy, error) {
	addr, err := FreeAddr()
	if err != nil {
		return nil, err
	}
	spec.Ready = func(ctx context.Context) error { return listening(ctx, addr) }
	process, err := NewProcess(spec)
	if err != nil {
		return nil, err
	}
	config, address := describe(addr)
	err = process.writeFile(configFile, config)
	if err == nil {
		err = process.Start(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, process.Close())
	}
	return &Proxy{process, address}, nil
}
