package openaitool

import (
	"encoding/json"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/adapter"
)

// growingField names, for each type of reasoning block that is streamed in pieces, the field that holds the piece.
var growingField = map[string]string{"reasoning.text": "text", "reasoning.summary": "summary", "thinking": "thinking"}

type reasoningBlock struct {
	adapter.Fields
	text strings.Builder
}

// joinReasoning joins the pieces of reasoning blocks in a streamed list, as a signature covers a whole block.
// Other items stay as they are.
func joinReasoning(items []json.RawMessage) (joined []json.RawMessage) {
	blocks := map[int]*reasoningBlock{} // by their places in joined
	open := map[string]*reasoningBlock{}
	for _, item := range items {
		piece := adapter.ReadFields(item)
		index := string(piece["index"])
		block := open[index]
		if block == nil || !block.takes(piece) {
			joined = append(joined, item)
			if delete(open, index); growingField[piece.Text("type")] == "" {
				continue
			}
			block = &reasoningBlock{Fields: adapter.Fields{}}
			blocks[len(joined)-1], open[index] = block, block
		}
		for key, value := range piece {
			if !block.Has(key) {
				block.Fields[key] = value
			}
		}
		block.text.WriteString(piece.Text(block.field()))
	}
	for i, block := range blocks {
		if block.text.Len() > 0 {
			block.Set(block.field(), block.text.String())
		}
		joined[i] = block.JSON()
	}
	return joined
}

func (b *reasoningBlock) field() string { return growingField[b.Text("type")] }

// takes reports whether a piece with the block's index goes on with it. A signature ends a block.
func (b *reasoningBlock) takes(piece adapter.Fields) bool {
	differs := func(key string) bool { return b.Has(key) && piece.Has(key) && b.Text(key) != piece.Text(key) }
	isClosed := b.Has("signature") && b.text.Len() > 0 && piece.Has(b.field()) && !piece.Has("signature")
	return len(piece) > 0 && !differs("type") && !differs("id") && !differs("signature") && !isClosed
}
