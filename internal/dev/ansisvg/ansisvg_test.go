package ansisvg

import (
	"encoding/xml"
	"fmt"
	"testing"
)

func TestTextStaysTextInItsCells(t *testing.T) {
	var svg struct {
		Texts []struct {
			X    int    `xml:"x,attr"`
			Fill string `xml:"fill,attr"`
			Text string `xml:",chardata"`
		} `xml:"text"`
		Paths []struct {
			D string `xml:"d,attr"`
		} `xml:"path"`
	}
	if err := xml.Unmarshal([]byte(Draw("<b>&\x1b[38;2;255;0;0m豚\x1b[m x\n⠁", 10, 2)), &svg); err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(svg), "{[{10 #d7dae0 <b>&} {42 #ff0000 豚} {66 #d7dae0 x}] [{M11 29h2.4}]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
