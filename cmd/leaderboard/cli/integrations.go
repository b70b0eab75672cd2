package cli

// integrations is the settings of the optional systems around the service. Each
// is switched on by being named.
type integrations struct {
	Redis    redisSettings    `embed:"" group:"Redis"`
	Kafka    kafkaSettings    `embed:"" group:"Kafka"`
	Upstream upstreamSettings `embed:"" group:"Referral and identity services"`
	Chain    chainSettings    `embed:"" group:"Chain"`
}

func (c *core) attachIntegrations() error {
	if c.settings.Demo {
		return nil // made-up events must reach no real system
	}
	for _, attach := range []func() error{c.attachRedis, c.attachKafka, c.attachUpstream, c.attachChain} {
		if err := attach(); err != nil {
			return err
		}
	}
	return nil
}
