package picture

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/draw"
	"slices"
)

// Each function here splits one format's animation into files of a single frame. It stops at any damage.

// gifFrames follows the GIF89a specification, sections 17 to 23.
func gifFrames(data []byte, yield func(frame) bool) {
	const (
		screenSize     = 13
		descriptorSize = 10
		controlSize    = 8

		extension      = 0x21
		graphicControl = 0xf9
		imageSeparator = 0x2c
	)
	if len(data) < screenSize {
		return
	}
	header, rest := cut(data, screenSize+colourTableSize(data[10]))
	var control, block []byte
	for len(rest) > descriptorSize {
		switch rest[0] {
		case extension:
			block, rest = cutSubBlocks(rest, 2)
			if block[1] == graphicControl && len(block) == controlSize {
				control = block
			}
		case imageSeparator:
			const codeSize = 1
			block, rest = cutSubBlocks(rest, descriptorSize+colourTableSize(rest[9])+codeSize)
			next := frame{still: still{header, control, block, []byte(";")}, blending: draw.Over}
			if control != nil {
				next.disposal = [8]disposal{2: cleared, 3: restored}[control[3]>>2&7]
			}
			if !yield(next) {
				return
			}
			control = nil
		default:
			return
		}
	}
}

func colourTableSize(flags byte) uint64 {
	const present = 0x80
	if flags&present == 0 {
		return 0
	}
	return 3 << (flags&7 + 1)
}

// cutSubBlocks splits data after the series of sub-blocks that begins at offset.
func cutSubBlocks(data []byte, offset uint64) (block, rest []byte) {
	for offset < uint64(len(data)) && data[offset] != 0 {
		offset += 1 + uint64(data[offset])
	}
	return cut(data, offset+1)
}

// webPFrames follows RFC 9649, section 2.7.1.1.
func webPFrames(data []byte, yield func(frame) bool) {
	const (
		fileHeaderSize  = 12
		chunkHeaderSize = 8
		frameHeaderSize = 16

		disposeFlag = 1
		noBlendFlag = 2
		alphaFlag   = 0x10
	)
	uint24 := func(b []byte) int { return int(binary.LittleEndian.Uint32(b) & 0xffffff) }
	for rest := from(data, fileHeaderSize); len(rest) > chunkHeaderSize; {
		name := string(rest[:4])
		size := uint64(binary.LittleEndian.Uint32(rest[4:]))
		var chunk []byte
		chunk, rest = cut(rest[chunkHeaderSize:], size+size%2)
		if name != "ANMF" || len(chunk) < frameHeaderSize+chunkHeaderSize {
			continue
		}
		dimensions := chunk[6:12]
		flags := chunk[15]
		bitstream := chunk[frameHeaderSize:]
		features := make([]byte, 4)
		if string(bitstream[:4]) == "ALPH" {
			features[0] = alphaFlag
		}
		start := slices.Concat([]byte("WEBPVP8X\x0a\x00\x00\x00"), features, dimensions)
		riff := binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(start)+len(bitstream)))
		next := frame{still: still{riff, start, bitstream}, offset: image.Pt(2*uint24(chunk), 2*uint24(chunk[3:]))}
		if flags&noBlendFlag != 0 {
			next.blending = draw.Src
		}
		if flags&disposeFlag != 0 {
			next.disposal = cleared
		}
		if !yield(next) {
			return
		}
	}
}

// pngFrames follows the third edition of the PNG specification, section 11.3.6.
func pngFrames(data []byte, yield func(frame) bool) {
	const (
		signatureSize = 8
		framingSize   = 12
		headerSize    = 13
		controlSize   = 26
		sequenceSize  = 4
	)
	const blendSource = 0
	signature, rest := cut(data, signatureSize)
	var (
		format                []byte // the part of IHDR that follows the dimensions
		palette, transparency []byte
		control               []byte
		pixels                [][]byte
	)
	for len(rest) >= framingSize {
		var chunk []byte
		chunk, rest = cut(rest, framingSize+uint64(binary.BigEndian.Uint32(rest)))
		name := string(chunk[4:8])
		content := chunk[8 : len(chunk)-4]
		if endsFrame := name == "fcTL" || name == "IEND"; endsFrame && len(control) == controlSize {
			x, y := binary.BigEndian.Uint32(control[12:]), binary.BigEndian.Uint32(control[16:])
			next := frame{offset: image.Pt(int(x), int(y)), disposal: disposal(control[24])}
			next.still = still{
				signature, pngChunk("IHDR", control[4:12], format), palette, transparency,
				pngChunk("IDAT", pixels...), pngChunk("IEND"),
			}
			if control[25] == blendSource {
				next.blending = draw.Src
			}
			if !yield(next) {
				return
			}
		}
		switch name {
		case "IHDR":
			header, _ := cut(content, headerSize)
			format = from(header, 8)
		case "PLTE":
			palette = chunk
		case "tRNS":
			transparency = chunk
		case "fcTL":
			control = content
			pixels = nil
		case "IDAT":
			pixels = append(pixels, content)
		case "fdAT":
			pixels = append(pixels, from(content, sequenceSize))
		case "IEND":
			return
		}
	}
}

func pngChunk(name string, content ...[]byte) []byte {
	body := append([]byte(name), slices.Concat(content...)...)
	chunk := binary.BigEndian.AppendUint32(nil, uint32(len(body)-len(name)))
	return binary.BigEndian.AppendUint32(append(chunk, body...), crc32.ChecksumIEEE(body))
}
