package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"
)

// loopbackCertificate writes a self-signed certificate and its key to one file,
// and returns a config that presents it and trusts nothing else.
func loopbackCertificate(t *testing.T) (string, *tls.Config) {
	key := sure(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: sure(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))})
	text = append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: sure(x509.MarshalPKCS8PrivateKey(key))})...)
	file, trusted := filepath.Join(t.TempDir(), "both.pem"), x509.NewCertPool()
	if err := os.WriteFile(file, text, 0o600); err != nil {
		t.Fatal(err)
	}
	trusted.AppendCertsFromPEM(text)
	return file, &tls.Config{
		Certificates: []tls.Certificate{sure(tls.X509KeyPair(text, text))},
		RootCAs:      trusted, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert,
	}
}

func TestKafkaIsReachedWithTLSAndSASL(t *testing.T) {
	t.Parallel()
	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		t.Run(mechanism, func(t *testing.T) {
			site := sqliteSite(t)
			file, config := loopbackCertificate(t)
			b := ownBroker(t, kfake.TLS(config), kfake.EnableSASL(), kfake.Superuser(mechanism, "board", "sesame"), kfake.Superuser("PLAIN", "shop", "till"))
			shop := b.client(kgo.DialTLSConfig(config), kgo.SASL(plain.Auth{User: "shop", Pass: "till"}.AsMechanism()))
			b.must(shop.ProduceSync(t.Context(), asRecords(1, points("A=1"))...).FirstErr())

			ca, password := "--kafka-tls-ca-file="+file, "--kafka-sasl-password=sesame"
			common := []string{"--kafka-tls-cert-file=" + file, "--kafka-tls-key-file=" + file, "--kafka-sasl-mechanism=" + mechanism, "--kafka-sasl-username=board"}
			for name, flags := range map[string][]string{"an unknown authority": {password}, "a wrong password": {ca, "--kafka-sasl-password=barley"}} {
				s := site.start(b.flags(append(flags, common...)...)...)
				same(t, "health with "+name, s.kafkaHealth(), "degraded down")
				s.stop()
			}
			s := site.withKafka(b, append(common, ca, password)...)
			s.comesToShow("points", "1:A=1")
			s.kafkaComesUp()
		})
	}
}

func TestABadKafkaSettingIsNamedAtStart(t *testing.T) {
	site, b := sqliteSite(t), ownBroker(t)
	missing := filepath.Join(t.TempDir(), "missing.pem")
	for flag, setting := range map[string]string{
		"--kafka-brokers=no-port": "KAFKA_BROKERS", "--kafka-topic-out=leaderboard.inbox": "KAFKA_TOPIC_OUT",
		"--kafka-topic-in=a b": "KAFKA_TOPIC_IN", "--kafka-group-id=": "KAFKA_GROUP_ID",
		"--kafka-tls-ca-file=" + missing: "KAFKA_TLS_CA_FILE", "--kafka-tls-cert-file=" + missing: "KAFKA_TLS_CERT_FILE",
		"--kafka-sasl-username=board": "KAFKA_SASL_MECHANISM", "--kafka-sasl-mechanism=plain": "KAFKA_SASL_PASSWORD",
	} {
		status, _, stderr := site.command("serve", "--http-addr=127.0.0.1:0", "--data-dir="+site.dataDir, "--kafka-brokers="+b.addrs, flag)
		if status == 0 || !strings.Contains(stderr, setting) {
			t.Errorf("%s: status %d, %q\nwant a failure that names %s", flag, status, stderr, setting)
		}
	}
}

func TestASilentKafkaBrokerHoldsUpNeitherRefreshNorShutdown(t *testing.T) {
	site := sqliteSite(t)
	silent := sure(net.Listen("tcp", "127.0.0.1:0")) // connections wait in its backlog
	t.Cleanup(func() { _ = silent.Close() })
	s := site.start("--kafka-brokers="+silent.Addr().String(), "--kafka-sasl-mechanism=PLAIN", "--kafka-sasl-username=a", "--kafka-sasl-password=b")
	s.send(leaders("A=1")...)
	s.refresh()
	s.shows("daily", "1:A=1")
	same(t, "health", s.kafkaHealth(), "degraded down")
	s.stop()
}
