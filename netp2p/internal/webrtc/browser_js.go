package webrtc

import (
	"encoding/json"
	"errors"
	"regexp"
	"syscall/js"
)

// The browser's dictionaries, under pion's names.
type (
	Configuration struct {
		ICEServers         []ICEServer `json:"iceServers,omitempty"`
		ICETransportPolicy string      `json:"iceTransportPolicy,omitempty"`
	}
	ICEServer struct {
		URLs       []string `json:"urls"`
		Username   string   `json:"username,omitempty"`
		Credential string   `json:"credential,omitempty"`
	}
	DataChannelInit struct {
		Negotiated     *bool   `json:"negotiated,omitempty"`
		ID             *uint16 `json:"id,omitempty"`
		Ordered        *bool   `json:"ordered,omitempty"`
		MaxRetransmits *uint16 `json:"maxRetransmits,omitempty"`
	}
	SessionDescription struct {
		Type SDPType `json:"type"`
		SDP  string  `json:"sdp"`
	}
	ICECandidateInit struct {
		Candidate     string  `json:"candidate"`
		SDPMLineIndex *uint16 `json:"sdpMLineIndex,omitempty"`
	}
	SDPType            string
	ICECandidate       struct{ text string }
	DataChannelMessage struct{ Data []byte }
)

// The browser's words.
const (
	ICEConnectionStateCompleted         = "completed"
	ICEConnectionStateConnected         = "connected"
	ICETransportPolicyRelay             = "relay"
	SDPTypeAnswer               SDPType = "answer"
	SDPTypeOffer                SDPType = "offer"
)

// ToJSON returns the candidate as it is signalled.
func (c *ICECandidate) ToJSON() ICECandidateInit { return ICECandidateInit{Candidate: c.text} }

func dictionary[T any](value T) js.Value {
	text, _ := json.Marshal(value) // Strings and numbers cannot fail.
	return js.Global().Get("JSON").Call("parse", string(text))
}

// catch, deferred, turns what the browser threw into an error.
func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case js.Error:
		*err = thrown
	default:
		panic(thrown)
	}
}

// await waits for a promise.
func await(promise js.Value) (value js.Value, err error) {
	done := make(chan struct{})
	settled := js.FuncOf(func(_ js.Value, args []js.Value) any {
		outcome := args[0].Index(0)
		if value = outcome.Get("value"); outcome.Get("status").String() == "rejected" {
			err = js.Error{Value: outcome.Get("reason")}
		}
		close(done)
		return nil
	})
	defer settled.Release()
	js.Global().Get("Promise").Call("allSettled", []any{promise}).Call("then", settled)
	<-done
	return value, err
}

var serverAddress = regexp.MustCompile(`^(stuns?:[^/?\s]+|turns?:[^/?\s]+(\?transport=(udp|tcp))?)$`)

// CheckServer fails if an address is not that of a STUN or a TURN server. pion's own
// check would add all its DTLS to the download.
func CheckServer(address string) error {
	if !serverAddress.MatchString(address) {
		return errors.New("it is not a STUN or TURN address")
	}
	return nil
}

// API makes connections. It has no settings.
type API struct{}

// PeerConnection is an RTCPeerConnection. Its handlers run in goroutines of their
// own, and Go runs each until it waits before the browser's next event.
type PeerConnection struct {
	js       js.Value
	releases []func()
}

// NewPeerConnection fails in a browser that has WebRTC switched off.
func (*API) NewPeerConnection(c Configuration) (_ *PeerConnection, err error) {
	defer catch(&err)
	class := js.Global().Get("RTCPeerConnection")
	if !class.Truthy() {
		return nil, errors.New("this browser has WebRTC switched off")
	}
	return &PeerConnection{js: class.New(dictionary(c))}, nil
}

func (pc *PeerConnection) on(target js.Value, event string, handle func(js.Value)) {
	handler := js.FuncOf(func(_ js.Value, args []js.Value) any {
		go handle(args[0])
		return nil
	})
	target.Set(event, handler)
	pc.releases = append(pc.releases, func() {
		target.Set(event, js.Null())
		handler.Release()
	})
}

// Close ends the connection and its channels.
func (pc *PeerConnection) Close() error {
	for _, release := range pc.releases {
		release()
	}
	pc.releases = nil
	pc.js.Call("close")
	return nil
}

// OnICECandidate gives each candidate, and then nil.
func (pc *PeerConnection) OnICECandidate(found func(*ICECandidate)) {
	pc.on(pc.js, "onicecandidate", func(event js.Value) {
		if c := event.Get("candidate"); c.IsNull() {
			found(nil)
		} else if text := c.Get("candidate").String(); text != "" {
			found(&ICECandidate{text})
		}
	})
}

// ICEConnectionState returns the state in the browser's words.
func (pc *PeerConnection) ICEConnectionState() string {
	return pc.js.Get("iceConnectionState").String()
}

// CreateOffer takes no options.
func (pc *PeerConnection) CreateOffer(*struct{}) (SessionDescription, error) {
	return description(await(pc.js.Call("createOffer")))
}

// CreateAnswer takes no options.
func (pc *PeerConnection) CreateAnswer(*struct{}) (SessionDescription, error) {
	return description(await(pc.js.Call("createAnswer")))
}

func description(value js.Value, err error) (SessionDescription, error) {
	if err != nil {
		return SessionDescription{}, err
	}
	return SessionDescription{SDPType(value.Get("type").String()), value.Get("sdp").String()}, nil
}

// SetLocalDescription starts the gathering of candidates.
func (pc *PeerConnection) SetLocalDescription(d SessionDescription) error {
	_, err := await(pc.js.Call("setLocalDescription", dictionary(d)))
	return err
}

// SetRemoteDescription takes the peer's offer or answer.
func (pc *PeerConnection) SetRemoteDescription(d SessionDescription) error {
	_, err := await(pc.js.Call("setRemoteDescription", dictionary(d)))
	return err
}

// AddICECandidate takes one of the peer's candidates.
func (pc *PeerConnection) AddICECandidate(c ICECandidateInit) error {
	_, err := await(pc.js.Call("addIceCandidate", dictionary(c)))
	return err
}

// UsesRelay reports whether either end of the connection's route is a TURN
// server. It goes by the statistics, which every browser has.
func UsesRelay(pc *PeerConnection) bool {
	stats, err := await(pc.js.Call("getStats"))
	if err != nil {
		return false
	}
	all := js.Global().Get("Array").Call("from", stats.Call("values"))
	for i := range all.Length() {
		pair := all.Index(i)
		if id := pair.Get("selectedCandidatePairId"); id.Truthy() {
			pair = stats.Call("get", id)
		} else if !pair.Get("selected").Truthy() { // Firefox's way
			continue
		}
		relayed := func(end string) bool {
			candidate := stats.Call("get", pair.Get(end))
			return candidate.Truthy() && candidate.Get("candidateType").String() == "relay"
		}
		return pair.Truthy() && (relayed("localCandidateId") || relayed("remoteCandidateId"))
	}
	return false
}

// DataChannel is an RTCDataChannel.
type DataChannel struct {
	pc *PeerConnection
	js js.Value
}

var uint8Array = js.Global().Get("Uint8Array")

// CreateDataChannel adds a channel.
func (pc *PeerConnection) CreateDataChannel(label string, options *DataChannelInit) (_ *DataChannel, err error) {
	defer catch(&err)
	channel := pc.js.Call("createDataChannel", label, dictionary(options))
	// A Blob, the default in older browsers, is read late and so out of order.
	channel.Set("binaryType", "arraybuffer")
	return &DataChannel{pc, channel}, nil
}

// OnOpen says when the channel can send.
func (d *DataChannel) OnOpen(opened func()) { d.pc.on(d.js, "onopen", func(js.Value) { opened() }) }

// OnMessage gives each binary message. Text is dropped.
func (d *DataChannel) OnMessage(heard func(DataChannelMessage)) {
	d.pc.on(d.js, "onmessage", func(event js.Value) {
		if data := event.Get("data"); data.Type() == js.TypeObject {
			bytes := uint8Array.New(data)
			message := DataChannelMessage{make([]byte, bytes.Length())}
			js.CopyBytesToGo(message.Data, bytes)
			heard(message)
		}
	})
}

// BufferedAmount returns how many bytes are still to be sent.
func (d *DataChannel) BufferedAmount() uint64 { return uint64(d.js.Get("bufferedAmount").Int()) }

// Send fails if the channel is not open.
func (d *DataChannel) Send(data []byte) (err error) {
	defer catch(&err)
	bytes := uint8Array.New(len(data))
	js.CopyBytesToJS(bytes, data)
	d.js.Call("send", bytes)
	return nil
}
