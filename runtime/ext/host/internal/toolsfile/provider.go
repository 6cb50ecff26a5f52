package toolsfile

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	openaioption "github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"github.com/toolgen-dev/toolgen/runtime/agent"
	"github.com/toolgen-dev/toolgen/runtime/ext/anthropictool"
	"github.com/toolgen-dev/toolgen/runtime/ext/geminitool"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/providerkey"
	"github.com/toolgen-dev/toolgen/runtime/ext/openaitool"
)

// A provider is one vendor's SDK, the variables that it reads, and the settings that it takes.
type provider struct {
	providerkey.Provider
	baseURL        string
	open           func(modelSpec) (agent.Model, error)
	efforts        []string
	maxTemperature float64
}

var providers = map[string]provider{
	"openai":    {providerkey.OpenAI, "OPENAI_BASE_URL", openOpenAI, strings.Fields("none minimal low medium high xhigh max"), 2},
	"anthropic": {providerkey.Anthropic, "ANTHROPIC_BASE_URL", openAnthropic, strings.Fields("low medium high xhigh max"), 1},
	"gemini":    {providerkey.Gemini, "GOOGLE_GEMINI_BASE_URL", openGemini, strings.Fields("minimal low medium high xhigh"), 2},
}

func openOpenAI(spec modelSpec) (agent.Model, error) {
	options := []openaioption.RequestOption{openaioption.WithAPIKey(spec.APIKey)}
	if spec.BaseURL != "" {
		options = append(options, openaioption.WithBaseURL(spec.BaseURL))
	}
	if spec.PromptCache != nil && !*spec.PromptCache { // only what is marked is then cached, and nothing is
		options = append(options, openaioption.WithJSONSet("prompt_cache_options.mode", "explicit"))
	}
	client := openai.Client{Chat: openai.NewChatService(options...), Responses: responses.NewResponseService(options...)}
	if providerkey.OpenAI.Owns(spec.BaseURL) { // NewClient adds the environment's other keys and headers
		client = openai.NewClient(options...)
	}
	effort, maxTokens, temperature := openai.ReasoningEffort(spec.ReasoningEffort), optional(spec.MaxTokens), optional(spec.Temperature)
	if spec.API == "responses" || spec.API == "" && isOpenAI(spec.BaseURL) {
		model := openaitool.NewResponsesModel(client, spec.Name)
		model.Params.Reasoning.Effort, model.Params.MaxOutputTokens, model.Params.Temperature = effort, maxTokens, temperature
		model.Params.Store = openai.Bool(false) // or OpenAI would keep each conversation
		return model, nil
	}
	model := openaitool.NewModel(client, spec.Name)
	model.Params.ReasoningEffort, model.Params.Temperature = effort, temperature
	if isOpenAI(spec.BaseURL) {
		model.Params.MaxCompletionTokens = maxTokens
	} else { // many other servers ignore the newer name
		model.Params.MaxTokens = maxTokens
	}
	return model, nil
}

// isOpenAI also knows OpenAI's regional servers, such as eu.api.openai.com.
func isOpenAI(baseURL string) bool {
	u, err := url.Parse(cmp.Or(baseURL, "https://"+providerkey.OpenAI.Host))
	return err == nil && strings.HasSuffix("."+strings.ToLower(u.Hostname()), "."+providerkey.OpenAI.Host)
}

func optional[T comparable](value *T) param.Opt[T] {
	if value == nil {
		return param.Opt[T]{}
	}
	return param.NewOpt(*value)
}

func openAnthropic(spec modelSpec) (agent.Model, error) {
	options := []anthropicoption.RequestOption{anthropicoption.WithAPIKey(spec.APIKey)}
	if spec.BaseURL != "" {
		options = append(options, anthropicoption.WithBaseURL(spec.BaseURL))
	}
	if !providerkey.Anthropic.Owns(spec.BaseURL) {
		options = append(options, anthropicoption.WithoutEnvironmentDefaults())
	}
	if spec.Temperature != nil { // the SDK has no field for it
		options = append(options, anthropicoption.WithJSONSet("temperature", *spec.Temperature))
	}
	model := anthropictool.NewModel(anthropic.NewClient(options...), spec.Name)
	model.PromptCache, model.Params.OutputConfig.Effort = spec.PromptCache, anthropic.OutputConfigEffort(spec.ReasoningEffort)
	if spec.MaxTokens != nil {
		model.Params.MaxTokens = *spec.MaxTokens
	}
	return model, nil
}

func openGemini(spec modelSpec) (agent.Model, error) {
	client, err := genai.NewClient(context.Background(), &genai.ClientConfig{
		APIKey:      spec.APIKey,
		Backend:     genai.BackendGeminiAPI,
		HTTPOptions: genai.HTTPOptions{BaseURL: spec.BaseURL, RetryOptions: &genai.HTTPRetryOptions{Attempts: new(int32(3))}},
	})
	if err != nil {
		return nil, err
	}
	model := geminitool.NewModel(client, spec.Name)
	if spec.MaxTokens != nil {
		model.Params.MaxOutputTokens = int32(*spec.MaxTokens)
	}
	if spec.Temperature != nil {
		model.Params.Temperature = new(float32(*spec.Temperature))
	}
	if spec.ReasoningEffort != "" {
		model.Params.ThinkingConfig = &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevel(strings.ToUpper(spec.ReasoningEffort))}
	}
	return model, nil
}
