package servertest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
)

// The model's tokens are a few special ones, and then one for each byte.
const (
	unknownToken = iota
	startToken
	endToken
	turnToken
	callToken
	firstByteToken
	tokenCount = firstByteToken + 256
)

// chatTemplate has calls written as JSON between tags. The server works out its grammar from that.
// It lists only the tools' names, as the model can make no use of the rest.
const chatTemplate = `{% for tool in tools or [] %}{{ tool.function.name }} {% endfor %}
{%- for message in messages %}<{{ message.role }}>{{ message.content or "" }}
{%- for call in message.tool_calls or [] -%}
<call>{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}</call>
{%- endfor %}</s>{% endfor %}
{%- if add_generation_prompt %}<assistant>{% endif %}`

// width is the length of a token's vector.
const width = 32

// randomModel returns a Llama of one small layer with seeded random weights, in version 3 of the GGUF format.
func randomModel() []byte {
	g := gguf{random: rand.New(rand.NewPCG(1, 2))}
	g.set("general.architecture", "llama")
	g.set("llama.context_length", uint32(16384))
	g.set("llama.embedding_length", uint32(width))
	g.set("llama.feed_forward_length", uint32(width))
	g.set("llama.block_count", uint32(1))
	g.set("llama.attention.head_count", uint32(1))
	g.set("llama.attention.layer_norm_rms_epsilon", float32(1e-5))

	const unknown, control, word, oneByte = 2, 3, 4, 6 // kinds of token
	tokens, kinds := []string{"<unk>", "<s>", "</s>", "<assistant>", "<call>"}, []int32{unknown, control, control, word, word}
	for c := range 256 {
		tokens, kinds = append(tokens, fmt.Sprintf("<0x%02X>", c)), append(kinds, oneByte)
	}
	g.set("tokenizer.ggml.model", "llama")
	g.set("tokenizer.ggml.add_space_prefix", false) // or the server feeds its grammar a space that the template lacks
	g.set("tokenizer.ggml.tokens", tokens)
	g.set("tokenizer.ggml.token_type", kinds)
	g.set("tokenizer.ggml.unknown_token_id", uint32(unknownToken))
	g.set("tokenizer.ggml.bos_token_id", uint32(startToken))
	g.set("tokenizer.ggml.eos_token_id", uint32(endToken))
	g.set("tokenizer.chat_template", chatTemplate)

	input, output := g.noise(width*tokenCount, 0.3), g.noise(width*tokenCount, 0.1)
	incline(input, output)
	g.addTensor("token_embd", input, width, tokenCount)
	g.addTensor("output", output, width, tokenCount)
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		g.addTensor(name, slices.Repeat([]float32{1}, width), width)
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		g.addTensor("blk.0."+name, g.noise(width*width, 0.02), width, width)
	}
	return g.file()
}

// incline sets the first two weights of each token, so that the model begins its turn with a call and keeps that short.
// The first of the input is large for every token, which makes the first of the output a bias. The second marks the turn's start.
func incline(input, output []float32) {
	const large = 5.5 // about the root of width, which is the length of a normalised vector
	for token := range tokenCount {
		var bias float32
		switch c := token - firstByteToken; {
		case token == endToken:
			bias = 20
		case c == '"' || c == ',' || c == ']' || c == '}':
			bias = 2.5
		case c == '\\': // the grammar allows half of a surrogate pair, which the server then cannot read
			bias = -20
		case c <= ' ' || c > '~':
			bias = -10
		}
		copy(input[token*width:], []float32{large, 0})
		copy(output[token*width:], []float32{bias / large, 0})
	}
	copy(input[turnToken*width:], []float32{0, large})
	output[callToken*width+1] = 10
}

// A gguf collects the sections of a model's file.
type gguf struct {
	random                     *rand.Rand
	metadata, tensors, weights bytes.Buffer
	keyCount, tensorCount      uint64
}

func (g *gguf) set(key string, value any) {
	const ofUint32, ofInt32, ofFloat32, ofBool, ofString, ofArray uint32 = 4, 5, 6, 7, 8, 9
	g.keyCount++
	switch v := value.(type) {
	case uint32:
		encode(&g.metadata, key, ofUint32, v)
	case float32:
		encode(&g.metadata, key, ofFloat32, v)
	case bool:
		encode(&g.metadata, key, ofBool, v)
	case string:
		encode(&g.metadata, key, ofString, v)
	case []int32:
		encode(&g.metadata, key, ofArray, ofInt32, uint64(len(v)), v)
	case []string:
		encode(&g.metadata, key, ofArray, ofString, uint64(len(v)))
		for _, item := range v {
			encode(&g.metadata, item)
		}
	}
}

func (g *gguf) noise(count int, deviation float64) []float32 {
	weights := make([]float32, count)
	for i := range weights {
		weights[i] = float32(g.random.NormFloat64() * deviation)
	}
	return weights
}

// addTensor adds no padding, as each tensor's size is a multiple of the alignment.
func (g *gguf) addTensor(name string, weights []float32, dimensions ...uint64) {
	const ofFloat32 uint32 = 0
	g.tensorCount++
	encode(&g.tensors, name+".weight", uint32(len(dimensions)), dimensions, ofFloat32, uint64(g.weights.Len()))
	encode(&g.weights, weights)
}

func (g *gguf) file() []byte {
	const version, alignment = 3, 32
	var out bytes.Buffer
	encode(&out, []byte("GGUF"), uint32(version), g.tensorCount, g.keyCount, g.metadata.Bytes(), g.tensors.Bytes())
	encode(&out, make([]byte, (alignment-out.Len()%alignment)%alignment), g.weights.Bytes())
	return out.Bytes()
}

// encode writes numbers in little-endian order, and each string after its length.
func encode(out *bytes.Buffer, values ...any) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			encode(out, uint64(len(text)), []byte(text))
		} else if err := binary.Write(out, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
}
