package portmap

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/huin/goupnp"
	"github.com/huin/goupnp/dcps/internetgateway2"
	"github.com/huin/goupnp/httpu"
	"github.com/huin/goupnp/soap"
	"github.com/huin/goupnp/ssdp"
)

const (
	// Routers of the second generation answer a search for the first.
	gatewayDevice = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"
	searchSends   = 3

	actionFailed        = 501
	portTaken           = 718
	onlyPermanentLeases = 725
)

// service is what the three kinds of UPnP connection service have in common.
type service interface {
	GetExternalIPAddressCtx(ctx context.Context) (string, error)
	AddPortMappingCtx(ctx context.Context, remoteHost string, outside uint16, protocol string,
		inside uint16, client string, enabled bool, description string, leaseSeconds uint32) error
	DeletePortMappingCtx(ctx context.Context, remoteHost string, outside uint16, protocol string) error
}

type upnp struct {
	service service
	from    netip.Addr
	seconds uint32
}

func findUPnP(ctx context.Context, from netip.Addr) (routers []router) {
	client, err := httpu.NewHTTPUClientAddr(from.String())
	if err != nil {
		return nil
	}
	defer func() { _ = client.Close() }()
	search, cancel := context.WithTimeout(ctx, searchWait)
	defer cancel()
	answers, _ := ssdp.RawSearch(search, client, gatewayDevice, searchSends)
	for _, answer := range answers {
		if location, err := answer.Location(); err == nil {
			routers = append(routers, describeUPnP(ctx, location, from)...)
		}
	}
	return routers
}

func describeUPnP(ctx context.Context, location *url.URL, from netip.Addr) (routers []router) {
	root, err := goupnp.DeviceByURLCtx(ctx, location)
	if err != nil {
		return nil
	}
	for _, s := range slices.Concat(
		asServices(internetgateway2.NewWANIPConnection2ClientsFromRootDevice(root, location)),
		asServices(internetgateway2.NewWANIPConnection1ClientsFromRootDevice(root, location)),
		asServices(internetgateway2.NewWANPPPConnection1ClientsFromRootDevice(root, location)),
	) {
		routers = append(routers, &upnp{service: s, from: from, seconds: uint32(lease / time.Second)})
	}
	return routers
}

// asServices ignores the error, which means that a device lacks that service.
func asServices[S service](found []S, _ error) (services []service) {
	for _, s := range found {
		services = append(services, s)
	}
	return services
}

func faultCode(err error) int {
	if fault, ok := errors.AsType[*soap.SOAPFaultError](err); ok {
		return fault.Detail.UPnPError.Errorcode
	}
	return 0
}

func (u *upnp) inside() netip.Addr     { return u.from }
func (u *upnp) granted() time.Duration { return lease }

// outside takes an empty answer, and a failed action, as a router's ways of
// keeping back an address that is not public.
func (u *upnp) outside(ctx context.Context) (netip.Addr, error) {
	text, err := u.service.GetExternalIPAddressCtx(ctx)
	if err != nil && faultCode(err) != actionFailed {
		return netip.Addr{}, err
	}
	ip, _ := netip.ParseAddr(text)
	return ip, nil
}

func (u *upnp) add(ctx context.Context, protocol string, port uint16) error {
	err := u.service.AddPortMappingCtx(ctx, "", port, protocol, port, u.from.String(), true, "Backstep", u.seconds)
	switch code := faultCode(err); {
	case code == onlyPermanentLeases && u.seconds != 0:
		u.seconds = 0
		return u.add(ctx, protocol, port)
	case code == portTaken:
		return errTaken
	}
	return err
}

func (u *upnp) remove(ctx context.Context, protocol string, port uint16) {
	_ = u.service.DeletePortMappingCtx(ctx, "", port, protocol)
}
