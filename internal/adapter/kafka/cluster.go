// Package kafka reads events from the inbox topic and writes published ones.
//
// The database alone says how far a partition has been read, and that changes
// only in the transaction that stores its events, and only from the value that
// the reader started at. The consumer group merely shares out the work: two
// members that both believe a partition is theirs cannot skip or repeat a message.
package kafka

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"

	"leaderboard/internal/domain/fault"
)

const (
	clientID = "leaderboard"
	// dialTimeout covers the TLS and SASL handshakes too.
	dialTimeout    = 5 * time.Second
	requestTimeout = 10 * time.Second
	retryEvery     = 250 * time.Millisecond
)

// Settings says where the brokers are and how to sign in.
type Settings struct {
	Brokers           []string
	TopicIn, TopicOut string
	Group             string
	// TLS and SASL may be nil.
	TLS  *tls.Config
	SASL sasl.Mechanism
}

// Cluster holds the connections to the brokers.
type Cluster struct {
	settings  Settings
	log       *slog.Logger
	dialer    *kafkago.Dialer
	transport *kafkago.Transport
	client    *kafkago.Client
	// idle holds a connection for metadata, which the transport only ever
	// answers from its cache.
	idle chan *kafkago.Conn
	// Every connection is closed when open ends, since parts of the client
	// library take no context.
	open       context.Context
	disconnect context.CancelFunc
}

// NewCluster does not connect.
func NewCluster(settings Settings, log *slog.Logger) *Cluster {
	c := &Cluster{settings: settings, log: log, idle: make(chan *kafkago.Conn, 1)}
	c.open, c.disconnect = context.WithCancel(context.Background())
	c.dialer = &kafkago.Dialer{ClientID: clientID, DialFunc: c.dial, Timeout: dialTimeout, TLS: settings.TLS, SASLMechanism: settings.SASL}
	c.transport = &kafkago.Transport{
		ClientID: clientID, Dial: c.dial, DialTimeout: dialTimeout, TLS: settings.TLS, SASL: settings.SASL,
		MetadataTTL: 2 * time.Second, MetadataTopics: []string{settings.TopicIn, settings.TopicOut},
	}
	c.client = &kafkago.Client{Addr: kafkago.TCP(settings.Brokers...), Transport: c.transport, Timeout: requestTimeout}
	return c
}

// Close ends every connection, and with it whatever waits on one.
func (c *Cluster) Close() error {
	c.disconnect()
	c.transport.CloseIdleConnections()
	return nil
}

// Check fails unless both topics exist and the inbox's leaders answer.
func (c *Cluster) Check(ctx context.Context) error {
	_, err := c.partitions(ctx, c.settings.TopicOut)
	if err == nil {
		_, err = c.ends(ctx)
	}
	if refusal, ok := errors.AsType[kafkago.Error](err); ok {
		return fmt.Errorf("%w: %w", fault.New(fault.Unavailable, "kafka_refuses", "the broker says: "+refusal.Title()), err)
	}
	return err
}

// connection is closed with its Cluster, unless it is closed sooner.
type connection struct {
	net.Conn
	unregister func() bool
}

func (c connection) Close() error {
	c.unregister()
	return c.Conn.Close()
}

func (c *Cluster) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialing, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.open, cancel)()
	conn, err := new(net.Dialer).DialContext(dialing, network, address)
	if err != nil {
		return nil, err
	}
	// The library cancels ctx once it has signed in, but does not itself give
	// up on a broker that goes quiet in the middle of that.
	context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			_ = conn.Close()
		}
	})
	return connection{conn, context.AfterFunc(c.open, func() { _ = conn.Close() })}, nil
}
