// Package hosting sets up servers in a lab as docs/hosting.md says to. It reads the
// files, the commands and the ports to open from that page, so that the page is what
// gets tested. Only the example's addresses and paths are changed.
package hosting

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/backstep-game/backstep/internal/testkit/namespaces"
	"github.com/backstep-game/backstep/internal/testkit/processes"
)

// The manual's examples.
const (
	serverName = "play.example.org"
	turnName   = "turn.example.org"
	publicIP   = "203.0.113.7"
	subnet     = "10.0.0"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, name, text string) (path string) {
	t.Helper()
	path = filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// section is the text under one of the manual's headings.
type section struct {
	t    *testing.T
	text string
}

func read(t *testing.T, heading string) section {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(processes.Root(), "docs/hosting.md"))
	must(t, err)
	_, text, _ := strings.Cut(string(page), "\n## "+heading+"\n")
	text, _, _ = strings.Cut(text, "\n## ")
	return section{t, text}
}

func (s section) find(pattern string) string {
	s.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(s.text)
	if found == nil {
		s.t.Fatalf("the manual has nothing like %s in:\n%s", pattern, s.text)
	}
	return found[1]
}

func (s section) block(language string) string { return s.find("(?s)```" + language + "\n(.*?)```") }

// openPorts closes all of a machine's ports but those that the section says to open.
func (s section) openPorts(host *namespaces.Host) {
	var open []namespaces.Traffic
	for _, port := range regexp.MustCompile(`(TCP|UDP) ([\d-]+)`).FindAllStringSubmatch(s.find(`\nOpen ([^.]*)`), -1) {
		open = append(open, namespaces.Traffic(strings.ToLower(port[1])+" dport "+port[2]))
	}
	host.Admit(open...)
}

// serve runs the section's command line.
func (s section) serve(host *namespaces.Host) {
	line := strings.Replace(s.block("sh"), "backstep serve", `"$0" serve`, 1)
	processes.Start(s.t, processes.Command(s.t, host, "sh", "-c", "exec env "+line, processes.Binary())).Await(s.t, "http://")
}

// AwaitPort waits for a host to listen on a TCP port.
func AwaitPort(t *testing.T, host *namespaces.Host, port int) {
	t.Helper()
	processes.Until(t, fmt.Sprint("port ", port), func() bool {
		conn, err := host.Dial(t.Context(), "tcp", fmt.Sprint("127.0.0.1:", port))
		return err == nil && conn.Close() == nil
	})
}

// BehindNginx runs backstep serve on a host, behind nginx with TLS. It returns the
// server's URL, and the file of the certificate that players must trust.
func BehindNginx(t *testing.T, lab *namespaces.Lab, host *namespaces.Host) (url, certificate string) {
	t.Helper()
	nginx, manual, dir := processes.Need(t, "nginx", "nginx-light"), read(t, "TLS and reverse proxies"), t.TempDir()
	lab.Name(serverName, host.IP)
	certificate = writeCertificate(t, dir)
	site := strings.ReplaceAll(manual.block("nginx"), "/etc/ssl/backstep", dir)
	file := write(t, dir, "nginx.conf", fmt.Sprintf(`daemon off; master_process off; pid %[1]s/pid; events {}
		http { access_log off; proxy_temp_path %[1]s/proxy; %[2]s }`, dir, site))
	processes.Start(t, processes.Command(t, host, nginx, "-e", "stderr", "-c", file))
	manual.openPorts(host)
	manual.serve(host)
	AwaitPort(t, host, 443)
	return "https://" + serverName, certificate
}

func writeCertificate(t *testing.T, dir string) (path string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{serverName}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour)}
	template.Subject.CommonName = serverName
	public, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	write(t, dir, "privkey.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
	return write(t, dir, "fullchain.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: public})))
}

// WithCoturn runs backstep serve on a host, and coturn on a new one behind a 1:1 NAT.
// It returns the server's URL.
func WithCoturn(t *testing.T, lab *namespaces.Lab, host *namespaces.Host, line namespaces.Line) (url string) {
	t.Helper()
	coturn, manual, dir := processes.Need(t, "turnserver", "coturn"), read(t, "coturn in place of the relay"), t.TempDir()
	cloud := lab.Host(namespaces.Public, line).Behind(namespaces.OneToOne, subnet)
	lab.Name(turnName, cloud.IP)
	file := write(t, dir, "turnserver.conf", strings.ReplaceAll(manual.block("ini"), publicIP, cloud.IP))
	processes.Start(t, processes.Command(t, cloud, coturn, "-c", file, "--log-file", "stdout", "--pidfile", dir+"/pid", "--db", dir+"/db"))
	manual.openPorts(cloud)
	manual.serve(host)
	AwaitPort(t, cloud, 3478)
	return "http://" + host.IP + ":7777"
}
