package store

import (
	"encoding/binary"
	"fmt"

	"github.com/jackc/pgx/v5/pgtype"
)

// integersCodec writes a []int in one pass. pgx's own codec boxes each element and looks up its plan, which for the
// hundreds of words of a message costs more than parsing it.
type integersCodec struct{ pgtype.Codec }

func (c integersCodec) PlanEncode(m *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if _, fits := value.([]int); fits && format == pgtype.BinaryFormatCode {
		return c
	}
	return c.Codec.PlanEncode(m, oid, format, value)
}

// Encode writes the format of PostgreSQL's array_recv: one dimension from 1, no NULL, then each length and value.
func (integersCodec) Encode(value any, buf []byte) ([]byte, error) {
	integers := value.([]int)
	for _, field := range []uint32{1, 0, pgtype.Int4OID, uint32(len(integers)), 1} {
		buf = binary.BigEndian.AppendUint32(buf, field)
	}
	for _, n := range integers {
		if n != int(int32(n)) {
			return nil, fmt.Errorf("%d does not fit an integer", n)
		}
		buf = binary.BigEndian.AppendUint64(buf, 4<<32|uint64(uint32(n)))
	}
	return buf, nil
}

func registerIntegers(types *pgtype.Map) {
	plain, _ := types.TypeForOID(pgtype.Int4ArrayOID)
	types.RegisterType(&pgtype.Type{Name: plain.Name, OID: plain.OID, Codec: integersCodec{plain.Codec}})
}
