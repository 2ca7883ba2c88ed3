//go:build !js

package webrtc

import (
	"github.com/pion/stun/v4"
	"github.com/pion/webrtc/v4"
)

// pion's types.
type (
	API                = webrtc.API
	Configuration      = webrtc.Configuration
	DataChannel        = webrtc.DataChannel
	DataChannelInit    = webrtc.DataChannelInit
	DataChannelMessage = webrtc.DataChannelMessage
	ICECandidate       = webrtc.ICECandidate
	ICECandidateInit   = webrtc.ICECandidateInit
	ICEServer          = webrtc.ICEServer
	PeerConnection     = webrtc.PeerConnection
	SDPType            = webrtc.SDPType
	SessionDescription = webrtc.SessionDescription
)

// pion's constants.
const (
	ICEConnectionStateCompleted = webrtc.ICEConnectionStateCompleted
	ICEConnectionStateConnected = webrtc.ICEConnectionStateConnected
	ICETransportPolicyRelay     = webrtc.ICETransportPolicyRelay
	SDPTypeAnswer               = webrtc.SDPTypeAnswer
	SDPTypeOffer                = webrtc.SDPTypeOffer
)

// UsesRelay reports whether either end of the connection's route is a TURN server.
func UsesRelay(pc *PeerConnection) bool {
	pair, err := pc.SCTP().Transport().ICETransport().GetSelectedCandidatePair()
	return err == nil && pair != nil && pair.Local != nil && pair.Remote != nil &&
		(pair.Local.Typ == webrtc.ICECandidateTypeRelay || pair.Remote.Typ == webrtc.ICECandidateTypeRelay)
}

// CheckServer fails if an address is not that of a STUN or a TURN server.
func CheckServer(address string) error {
	_, err := stun.ParseURI(address)
	return err
}
