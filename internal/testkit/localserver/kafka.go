package localserver

import (
	"errors"
	"os"

	"github.com/twmb/franz-go/pkg/kfake"
)

// Kafka is a broker inside this process, on a loopback port. It speaks the wire
// protocol, and keeps its port and its data from Stop to Start.
type Kafka struct {
	// Addr is its host and port.
	Addr string
	// Cluster changes topics and injects faults. Each Start replaces it.
	Cluster *kfake.Cluster

	folder  string
	options []kfake.Opt
}

// StartKafka starts a broker with no topics, which creates none by itself unless
// options say so.
func StartKafka(options ...kfake.Opt) (*Kafka, error) {
	addr, err := FreeAddr()
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "kafka-")
	if err != nil {
		return nil, err
	}
	k := &Kafka{Addr: addr.String(), folder: folder, options: append([]kfake.Opt{kfake.Ports(addr.Port), kfake.DataDir(folder)}, options...)}
	if err := k.Start(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	return k, nil
}

// Start brings a stopped broker back.
func (k *Kafka) Start() error {
	cluster, err := kfake.NewCluster(k.options...)
	if err == nil {
		k.Cluster = cluster
	}
	return err
}

// Stop saves the broker's state and drops its connections.
func (k *Kafka) Stop() { k.Cluster.Close() }

// Close stops the broker and removes its data.
func (k *Kafka) Close() error {
	k.Stop()
	return os.RemoveAll(k.folder)
}
