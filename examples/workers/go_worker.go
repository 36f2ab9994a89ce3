// Argon2, scrypt and bcrypt from Go's x/crypto, as a worker: device. docs/other-code.md describes the lines.
// Build it in a module that requires golang.org/x/crypto.
//
//	go build go_worker.go && lyra2-gpubench run --preset go-scrypt --device worker:./go_worker
package main

import (
	"bufio"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/blowfish"
	"golang.org/x/crypto/scrypt"
)

var errUnsupported = errors.New("this worker has only scrypt, bcrypt, and Argon2id of version 19 with up to 255 lanes")

// The package bcrypt takes no salt, so this makes the same calls of blowfish.
func bcrypt(password, salt []byte, cost int) ([]byte, error) {
	key := append(password, 0)
	cipher, err := blowfish.NewSaltedCipher(key, salt)
	if err != nil {
		return nil, err
	}
	for round := 0; round < 1<<cost; round++ {
		blowfish.ExpandKey(key, cipher)
		blowfish.ExpandKey(salt, cipher)
	}
	text := []byte("OrpheanBeholderScryDoubt")
	for step := 0; step < 3*64; step++ {
		block := text[8*(step%3):]
		cipher.Encrypt(block, block)
	}
	return text[:23], nil
}

func hash(request string) ([]byte, error) {
	words := strings.Fields(request)
	counts, inputs := map[string]int{}, map[string][]byte{}
	for _, pair := range words[1:] {
		key, value, _ := strings.Cut(pair, "=")
		counts[key], _ = strconv.Atoi(value)
		inputs[key], _ = hex.DecodeString(value)
	}
	password, salt := inputs["password"], inputs["salt"]
	switch {
	case words[0] == "scrypt":
		return scrypt.Key(password, salt, counts["mcost"], counts["blocks"], counts["threads"], counts["outlen"])
	case words[0] == "bcrypt":
		return bcrypt(password, salt, counts["tcost"])
	case words[0] == "argon2id" && counts["argon2_version"] == argon2.Version && counts["threads"] < 256:
		return argon2.IDKey(password, salt, uint32(counts["tcost"]), uint32(counts["mcost"]),
			uint8(counts["threads"]), uint32(counts["outlen"])), nil
	}
	return nil, errUnsupported
}

func main() {
	fmt.Println("ready")
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		switch bytes, err := hash(requests.Text()); err {
		case nil:
			fmt.Println(hex.EncodeToString(bytes))
		case errUnsupported:
			fmt.Println("unsupported", err)
		default:
			fmt.Println("error", err)
		}
	}
}
