package localserver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

// Service is a program that listens on HTTP_ADDR and answers /health/ready.
type Service struct {
	*Process
	// Addr is its host and port.
	Addr string
}

// NewService prepares a service and does not start it. It inherits no
// environment, so it cannot reach a store that the user's shell names. The
// caller must Close it.
func NewService(path, command string, env ...string) (*Service, error) {
	addr, err := FreeAddr()
	if err != nil {
		return nil, err
	}
	s := &Service{Addr: addr.String()}
	s.Process, err = NewProcess(Spec{Path: path, Args: []string{command}, Env: append([]string{"HTTP_ADDR=" + s.Addr}, env...), Ready: s.ready})
	return s, err
}

func (s *Service) ready(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.Addr+"/health/ready", nil)
	if err != nil {
		return err
	}
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	if reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("not ready: %s", reply.Status)
	}
	return errors.Join(err, reply.Body.Close())
}
