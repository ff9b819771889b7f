package picture

import "encoding/binary"

const entrySize = 12

// tiffPages returns a TIFF's pages. The decoder reads only the directory that the header points to, so
// each page is the whole file under a header that points to its own.
func tiffPages(data []byte) []still {
	const headerSize, mostPages = 8, 100_000
	if len(data) < headerSize {
		return []still{{data}}
	}
	var order binary.ByteOrder = binary.LittleEndian
	if data[0] == 'M' {
		order = binary.BigEndian
	}
	var pages []still
	seen := map[uint32]bool{0: true} // zero ends the chain, and a damaged one may loop
	for pointer := data[4:headerSize]; len(pointer) == 4 && !seen[order.Uint32(pointer)] && len(seen) < mostPages; {
		seen[order.Uint32(pointer)] = true
		directory := from(data, uint64(order.Uint32(pointer)))
		page := still{data[:4], pointer, data[headerSize:]}
		if len(directory) < 2 { // cut off, which decoding the page will report
			return append(pages, page)
		}
		entries, rest := cut(directory[2:], uint64(order.Uint16(directory))*entrySize)
		if !isThumbnail(entries, order) {
			pages = append(pages, page)
		}
		pointer, _ = cut(rest, 4)
	}
	if len(pages) == 0 {
		return []still{{data}}
	}
	return pages
}

// isThumbnail looks at a directory's first entry only: they are sorted by tag, and this is the lowest.
func isThumbnail(entries []byte, order binary.ByteOrder) bool {
	const newSubfileType, reducedResolution = 254, 1
	if len(entries) < entrySize || order.Uint16(entries) != newSubfileType {
		return false
	}
	return order.Uint32(entries[8:])&reducedResolution != 0
}

// cut splits data after length bytes, or at its end if it is shorter.
func cut(data []byte, length uint64) (head, rest []byte) {
	length = min(length, uint64(len(data)))
	return data[:length:length], data[length:]
}

// from returns data without its first offset bytes.
func from(data []byte, offset uint64) []byte {
	_, rest := cut(data, offset)
	return rest
}
