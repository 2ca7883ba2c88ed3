//go:build !js

package serve

import (
	"net/http"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/backstep-game/backstep/signaling"
)

func metrics(started *atomic.Pointer[signaling.Server], bus *natsBus) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		server := started.Load()
		if server == nil {
			return
		}
		st := server.Stats()
		gauge := func(name, help string, value int) {
			out <- prometheus.MustNewConstMetric(prometheus.NewDesc("backstep_"+name, help, nil, nil), prometheus.GaugeValue, float64(value))
		}
		gauge("rooms", "Rooms that live on this server.", st.Rooms)
		gauge("public_rooms", "Rooms on this server that are in the public list.", st.PublicRooms)
		gauge("refereed_rooms", "Rooms that this server referees.", st.RefereedRooms)
		gauge("refereed_matches", "Refereed rooms that are full or locked.", st.RefereedMatches)
		gauge("waiting_players", "Players who wait for a quick match.", st.Waiting)
		gauge("connections", "WebSockets, and tunnels from other servers.", st.Connections)
		gauge("relay_allocations", "TURN allocations.", st.Relays)
		gauge("websocket_relays", "Directions of links that go through the WebSockets.", st.WebSocketRelays)
		if bus != nil {
			gauge("nats_connected", "1 while connected to NATS.", map[bool]int{true: 1}[bus.conn.IsConnected()])
		}
		opened := prometheus.NewDesc("backstep_rooms_opened_total", "Rooms opened or restored.", nil, nil)
		out <- prometheus.MustNewConstMetric(opened, prometheus.CounterValue, float64(st.RoomsOpened))
		refusals := prometheus.NewDesc("backstep_refusals_total", "Clients turned away.", []string{"reason"}, nil)
		for reason, count := range st.Refusals {
			out <- prometheus.MustNewConstMetric(refusals, prometheus.CounterValue, float64(count), reason)
		}
	}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}
