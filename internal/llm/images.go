package llm

import (
	"context"
	"fmt"
	"slices"

	"nacre/internal/llm/wire"
	"nacre/internal/message"
	"nacre/internal/picture"
)

// imageLimits is in bytes before base64, which adds a third. Where a service does not say, it is
// what fits every limit that is known.
func (c *Client) imageLimits() picture.Limits {
	const small, anySide = 2_900_000, 8000
	service, _ := ServiceAt(c.Protocol, c.Endpoint.Base.Host)
	switch {
	case c.Protocol == Anthropic:
		return picture.Limits{Also: []string{picture.GIF, picture.WebP}, Bytes: 3_700_000, Side: anySide}
	case c.Protocol == Gemini:
		return picture.Limits{Also: []string{picture.WebP, picture.HEIC}, Bytes: 14_000_000, Side: anySide}
	case c.Protocol == Ollama:
		return picture.Limits{Also: []string{picture.WebP}, Bytes: 14_000_000, Side: anySide}
	case service.Name == "openai":
		return picture.Limits{Also: []string{picture.GIF, picture.WebP}, Bytes: 14_000_000, Side: anySide}
	}
	return picture.Limits{Bytes: small, Side: 5700} // a square of 33 megapixels
}

// FitImage returns image as the service takes it, and tells notify the first time that it had to be
// changed. The conversation keeps the original, for a model that can take more.
func (c *Client) FitImage(ctx context.Context, image *message.Image, notify func(string)) (*message.Image, error) {
	if fitted, known := c.fitted.Load(image); known {
		return fitted.(*message.Image), nil
	}
	if err := c.checkVision(ctx); err != nil {
		return nil, err
	}
	fitted, err := picture.Fit(ctx, image, c.imageLimits())
	if err != nil {
		return nil, err
	}
	c.fitted.Store(image, fitted)
	if fitted != image {
		notify(fmt.Sprintf("converted an image to what %s takes: %s of %d KB to %s of %d KB", c.Endpoint.Provider,
			picture.Name(image.MediaType), (len(image.Data)+999)/1000, picture.Name(fitted.MediaType), (len(fitted.Data)+999)/1000))
	}
	return fitted, nil
}

// fitImages returns history with its images fitted. One from an earlier turn that this model cannot
// be given is replaced by a note, so that the conversation can go on.
func (c *Client) fitImages(ctx context.Context, history []message.Message, features *wire.Features, notify func(string)) ([]message.Message, error) {
	history = slices.Clone(history)
	earlier := false
	for i, m := range slices.Backward(history) {
		for j, part := range m.Parts {
			if part.Image == nil {
				continue
			}
			replacement := message.Text("[An image was here, which this model cannot be shown.]")
			if !earlier || features.Use(wire.PastImages) {
				switch fitted, err := c.FitImage(ctx, part.Image, notify); {
				case err == nil:
					replacement = message.Part{Kind: message.ImagePart, Image: fitted}
				case !earlier:
					return nil, err
				default:
					notify("an earlier image is left out: " + err.Error())
				}
			}
			history[i].Parts = slices.Concat(history[i].Parts[:j], []message.Part{replacement}, m.Parts[j+1:])
		}
		earlier = earlier || m.Role == message.User
	}
	return history, nil
}
