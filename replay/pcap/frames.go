package pcap

import (
	"bufio"
	"errors"
	"io"
	"time"

	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

// frame is one captured link-layer packet.
type frame struct {
	at   time.Time // zero for a pcapng simple packet block, which has none
	link layers.LinkType
	data []byte // valid until the next frame is read
	// snapped counts the bytes that the snap length cut off.
	snapped int
}

// frameReader returns the next frame, or io.EOF after the last whole one.
type frameReader func() (frame, error)

// ngMagic is the type of the block that starts a pcapng file.
const ngMagic = "\n\r\r\n"

func openFrames(r io.Reader) (frameReader, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	magic, err := buffered.Peek(len(ngMagic))
	if err != nil {
		return nil, err
	}
	if string(magic) == ngMagic {
		return openNg(buffered)
	}
	file, err := pcapgo.NewReader(buffered)
	if err != nil {
		return nil, err
	}
	return func() (frame, error) {
		data, info, err := file.ZeroCopyReadPacketData()
		if errors.Is(err, io.EOF) && info.CaptureLength > 0 {
			err = io.ErrUnexpectedEOF // cut between a frame's header and its data
		}
		return frame{info.Timestamp, file.LinkType(), data, max(info.Length-info.CaptureLength, 0)}, err
	}, nil
}

func openNg(r io.Reader) (frameReader, error) {
	file, err := pcapgo.NewNgReader(r, pcapgo.NgReaderOptions{WantMixedLinkType: true, SkipUnknownVersion: true})
	if err != nil {
		return nil, err
	}
	return func() (frame, error) {
		data, info, err := file.ZeroCopyReadPacketData()
		if err != nil {
			return frame{}, err
		}
		link, _ := info.AncillaryData[0].(layers.LinkType)
		return frame{info.Timestamp, link, data, max(info.Length-info.CaptureLength, 0)}, nil
	}, nil
}

// watchedFile remembers a failed read, to tell it from damage to the file.
type watchedFile struct {
	io.Reader
	err error
}

func (f *watchedFile) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		f.err = err
	}
	return n, err
}
