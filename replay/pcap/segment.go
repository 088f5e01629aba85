package pcap

import (
	"encoding/binary"
	"net/netip"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
)

// segment is what reassembly needs of a TCP packet.
type segment struct {
	from, to netip.AddrPort
	// seq numbers the first byte of data, so for a SYN it is one past the header's.
	seq, ack            sequence
	syn, acks, fin, rst bool
	data                []byte
	// snapped counts the bytes after data that were sent but not captured.
	snapped int
}

// end is the number after the segment's last byte as sent.
func (s segment) end() sequence { return s.seq + sequence(len(s.data)+s.snapped) }

// The numbers that some systems write for raw IP in place of 101.
const (
	linkRawBSD     layers.LinkType = 12
	linkRawOpenBSD layers.LinkType = 14
)

const ipv6HeaderSize = 40

// dissector finds the TCP segment in a frame. It reuses its layers, so that a
// frame costs no allocation. It checks no checksums: offloading leaves them
// wrong in every frame that the capturing machine sent.
type dissector struct {
	ethernet  layers.Ethernet
	vlan      layers.Dot1Q
	loopback  layers.Loopback
	cooked    layers.LinuxSLL
	cooked2   layers.LinuxSLL2
	ip4       layers.IPv4
	ip6       layers.IPv6
	extension layers.IPv6ExtensionSkipper
	tcp       layers.TCP
}

type layer interface {
	DecodeFromBytes(data []byte, df gopacket.DecodeFeedback) error
}

func decodes(l layer, data []byte) bool {
	return l.DecodeFromBytes(data, gopacket.NilDecodeFeedback) == nil
}

// network returns the IP packet in f, or nil when it holds something else.
// known is false for a kind of link that isn't understood.
func (d *dissector) network(f frame) (packet []byte, known bool) {
	switch f.link {
	case layers.LinkTypeRaw, layers.LinkTypeIPv4, layers.LinkTypeIPv6, linkRawBSD, linkRawOpenBSD:
		packet = f.data
	case layers.LinkTypeNull, layers.LinkTypeLoop:
		// The family's number for IPv6 differs by system; the packet itself tells.
		if decodes(&d.loopback, f.data) {
			packet = d.loopback.Payload
		}
	case layers.LinkTypeEthernet:
		if decodes(&d.ethernet, f.data) {
			packet = d.untag(d.ethernet.EthernetType, d.ethernet.Payload)
		}
	case layers.LinkTypeLinuxSLL:
		if decodes(&d.cooked, f.data) {
			packet = d.untag(d.cooked.EthernetType, d.cooked.Payload)
		}
	case layers.LinkTypeLinuxSLL2:
		if decodes(&d.cooked2, f.data) {
			packet = d.untag(d.cooked2.ProtocolType, d.cooked2.Payload)
		}
	default:
		return nil, false
	}
	return packet, true
}

// untag returns the IP packet behind any VLAN tags.
func (d *dissector) untag(kind layers.EthernetType, data []byte) []byte {
	for (kind == layers.EthernetTypeDot1Q || kind == layers.EthernetTypeQinQ) && decodes(&d.vlan, data) {
		kind, data = d.vlan.Type, d.vlan.Payload
	}
	if kind != layers.EthernetTypeIPv4 && kind != layers.EthernetTypeIPv6 {
		return nil
	}
	return data
}

// datagram is the TCP part of an IP packet.
type datagram struct {
	from, to []byte
	payload  []byte
	// length is that of the whole IP packet, or 0 where segmentation offload
	// left the header's field empty.
	length int
}

// segment reads the TCP in an IP packet whose frame lost snapped bytes.
func (d *dissector) segment(packet []byte, snapped int) (segment, bool) {
	var ip datagram
	var ok bool
	switch {
	case len(packet) == 0:
	case packet[0]>>4 == 4:
		ip, ok = d.version4(packet)
	case packet[0]>>4 == 6:
		ip, ok = d.version6(packet)
	}
	if !ok || !decodes(&d.tcp, ip.payload) {
		return segment{}, false
	}
	if ip.length != 0 {
		snapped = max(ip.length-len(packet), 0) // the frame may have lost only padding
	}
	from, _ := netip.AddrFromSlice(ip.from)
	to, _ := netip.AddrFromSlice(ip.to)
	s := segment{
		from: netip.AddrPortFrom(from, uint16(d.tcp.SrcPort)),
		to:   netip.AddrPortFrom(to, uint16(d.tcp.DstPort)),
		seq:  sequence(d.tcp.Seq), ack: sequence(d.tcp.Ack),
		syn: d.tcp.SYN, acks: d.tcp.ACK, fin: d.tcp.FIN, rst: d.tcp.RST,
		data: d.tcp.Payload, snapped: min(snapped, maxWindow),
	}
	if s.syn {
		s.seq++
	}
	return s, true
}

// version4 passes over fragments. TCP avoids them, and they show as a gap.
func (d *dissector) version4(packet []byte) (datagram, bool) {
	ip := &d.ip4
	if !decodes(ip, packet) || ip.Protocol != layers.IPProtocolTCP || isFragment(ip) {
		return datagram{}, false
	}
	return datagram{ip.SrcIP, ip.DstIP, ip.Payload, int(binary.BigEndian.Uint16(packet[2:]))}, true
}

func (d *dissector) version6(packet []byte) (datagram, bool) {
	if len(packet) < ipv6HeaderSize {
		return datagram{}, false
	}
	ip := &d.ip6
	// gopacket refuses an offloaded packet's zero length, but only once it has read the header.
	if !decodes(ip, packet) && (ip.Length != 0 || ip.NextHeader == layers.IPProtocolIPv6HopByHop) {
		return datagram{}, false
	}
	next, payload := ip.NextHeader, ip.Payload
	if ip.HopByHop != nil {
		next = ip.HopByHop.NextHeader
	}
	for (next == layers.IPProtocolIPv6Destination || next == layers.IPProtocolIPv6Routing) && decodes(&d.extension, payload) {
		next, payload = d.extension.NextHeader, d.extension.Payload
	}
	found := datagram{from: ip.SrcIP, to: ip.DstIP, payload: payload}
	if ip.Length != 0 {
		found.length = ipv6HeaderSize + int(ip.Length)
	}
	return found, next == layers.IPProtocolTCP
}

func isFragment(ip *layers.IPv4) bool {
	return ip.FragOffset != 0 || ip.Flags&layers.IPv4MoreFragments != 0
}
