package chain

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
)

// source is a contract and the topic that names one of its events.
type source struct {
	address common.Address
	topic   common.Hash
}

// rule is a LogRule that has been checked.
type rule struct {
	source
	inputs, indexed abi.Arguments
	emits           []Emit
}

var (
	signaturePattern = regexp.MustCompile(`^\s*(?:event\s+)?([A-Za-z_$][\w$]*)\s*\(([^()]*)\)\s*;?\s*$`)
	parameterPattern = regexp.MustCompile(`^\s*([a-z]+)(\d*(?:\[\d*\])*)(\s+indexed)?(?:\s+([A-Za-z_$][\w$]*))?\s*$`)
)

func compile(given LogRule) (*rule, error) {
	if !common.IsHexAddress(given.Address) {
		return nil, errors.New("address: must be 0x and 40 hex digits")
	}
	parsed, err := parseSignature(given.Event)
	if err != nil {
		return nil, fmt.Errorf("event: %w", err)
	}
	r := &rule{source: source{common.HexToAddress(given.Address), parsed.ID}, inputs: parsed.Inputs, emits: given.Emit}
	r.indexed = slices.DeleteFunc(slices.Clone(r.inputs), func(a abi.Argument) bool { return !a.Indexed })
	if len(r.indexed) > 3 {
		return nil, errors.New("event: at most three parameters can be indexed")
	}
	if len(given.Emit) == 0 {
		return nil, errors.New("emit: at least one is needed")
	}
	for i := range given.Emit {
		if err := r.check(&given.Emit[i]); err != nil {
			return nil, fmt.Errorf("emit[%d].%w", i, err)
		}
	}
	return r, nil
}

func parseSignature(signature string) (abi.Event, error) {
	parts := signaturePattern.FindStringSubmatch(signature)
	if parts == nil {
		return abi.Event{}, errors.New("must be a signature without tuples, such as Transfer(address indexed from, address indexed to, uint256 value)")
	}
	var inputs abi.Arguments
	for parameter := range strings.SplitSeq(parts[2], ",") {
		words := parameterPattern.FindStringSubmatch(parameter)
		if words == nil {
			return abi.Event{}, fmt.Errorf("%q is not a type, an optional indexed and a name", parameter)
		}
		base, size, name := words[1], words[2], words[4]
		if (base == "uint" || base == "int") && (size == "" || size[0] == '[') {
			size = "256" + size
		}
		kind, err := abi.NewType(base+size, "", nil)
		if err != nil || (kind.T == abi.UintTy || kind.T == abi.IntTy) && (kind.Size%8 != 0 || kind.Size == 0 || kind.Size > 256) {
			return abi.Event{}, fmt.Errorf("%s is not a Solidity type", base+size)
		}
		if name != "" && slices.ContainsFunc(inputs, func(a abi.Argument) bool { return a.Name == name }) {
			return abi.Event{}, fmt.Errorf("two parameters are named %s", name)
		}
		inputs = append(inputs, abi.Argument{Name: name, Type: kind, Indexed: words[3] != ""})
	}
	return abi.NewEvent(parts[1], parts[1], false, inputs), nil
}
