// Package judgetest runs stand-ins for the model services on loopback. Each rejects
// what its service is documented to reject, in that service's own error format.
package judgetest

import (
	"embed"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"permit-rpc/schema"
)

// Key is the one API key that the stand-ins accept. It has no shape that a redactor would know.
const Key = "plain words for a stand-in"

// Model is the name under which the stand-ins answer.
const Model = "stand-in-1"

// Providers lists the providers that have a stand-in.
func Providers() []string { return []string{"jev", "openai", "anthropic"} }

//go:embed requests/*.json
var requestSchemas embed.FS

// Reply is what a stand-in does with one valid request. It gives the first of these that is set.
type Reply struct {
	Hang   bool   // until the client leaves
	Drop   bool   // the connection
	Body   string // as it is, with Status or else 200
	Status int    // with an error body
	Answer schema.JudgeAnswer

	Header http.Header
}

// Says is the reply with that answer.
func Says(verdict string, confidence, undo, secrets float64) Reply {
	return Reply{Answer: schema.JudgeAnswer{Verdict: verdict, Confidence: confidence, Undo: undo, Secrets: secrets}}
}

// Server is one stand-in.
type Server struct {
	// BaseURL is the value for judge.baseUrl.
	BaseURL string

	dialect dialect
	rules   *jsonschema.Schema

	mu       sync.Mutex
	replies  []Reply
	requests []string
}

// Start runs a stand-in until the test ends. It gives the replies in order, and repeats the last.
func Start(t testing.TB, provider string, replies ...Reply) *Server {
	t.Helper()
	source, err := requestSchemas.ReadFile("requests/" + provider + ".json")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{dialect: dialectOf(provider), rules: jsonschema.MustCompileString("mem://"+provider, string(source)), replies: replies}
	listening := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(listening.Close)
	s.BaseURL = listening.URL + s.dialect.base
	return s
}

// Requests returns the body of each request so far, valid or not.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	reply := s.next(body)
	if status, message := s.vet(r, body); status != 0 {
		respond(w, status, s.dialect.failure(status, message))
		return
	}
	for name, values := range reply.Header {
		w.Header()[name] = values
	}
	switch {
	case reply.Hang:
		<-r.Context().Done()
	case reply.Drop:
		panic(http.ErrAbortHandler)
	case reply.Body != "":
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(max(reply.Status, http.StatusOK))
		_, _ = io.WriteString(w, reply.Body)
	case reply.Status != 0:
		respond(w, reply.Status, s.dialect.failure(reply.Status, "as scripted"))
	default:
		respond(w, http.StatusOK, s.dialect.success(reply.Answer, body))
	}
}

func (s *Server) next(body []byte) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, string(body))
	return s.replies[min(len(s.requests), len(s.replies))-1]
}

func (s *Server) vet(r *http.Request, body []byte) (status int, message string) {
	var request any
	switch {
	case r.URL.Path != s.dialect.path:
		return http.StatusNotFound, "no such path"
	case r.Method != http.MethodPost:
		return http.StatusMethodNotAllowed, "use POST"
	case r.Header.Get("Authorization") != "Bearer "+Key && r.Header.Get(s.dialect.keyHeader) != Key:
		// OpenAI quotes the key that it was given.
		return http.StatusUnauthorized, "incorrect API key: " + r.Header.Get("Authorization") + r.Header.Get(s.dialect.keyHeader)
	case s.dialect.versions != nil && !slices.Contains(s.dialect.versions, r.Header.Get("Anthropic-Version")):
		return http.StatusBadRequest, "anthropic-version: missing or unknown"
	case r.Header.Get("Content-Type") != "application/json" || json.Unmarshal(body, &request) != nil:
		return http.StatusBadRequest, "the body is not JSON"
	}
	if err := s.rules.Validate(request); err != nil {
		return s.dialect.invalid, err.Error()
	}
	return 0, ""
}

func respond(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
