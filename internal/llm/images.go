package llm

import (
	"context"
	"fmt"
	"slices"

	"nacre/internal/llm/wire"
	"nacre/internal/message"
	"nacre/internal/message/picture"
)

// imageLimits returns the service's limits on images, in bytes before base64, which adds a third. Where a
// service does not say, they are what fits every limit that is known.
func (c *Client) imageLimits() picture.Limits {
	const (
		small   = 2_900_000
		large   = 14_000_000
		anySide = 8000
	)
	limits := picture.Limits{Bytes: large, Side: anySide, Count: 20, TotalBytes: large}
	service, _ := ServiceAt(c.Protocol, c.Endpoint.Base.Host)
	switch {
	case c.Protocol == Anthropic:
		limits.Also = []string{picture.GIF, picture.WebP}
		limits.Bytes = 3_700_000
	case c.Protocol == Gemini:
		limits.Also = []string{picture.WebP, picture.HEIC}
	case c.Protocol == Ollama:
		limits.Also = []string{picture.WebP}
	case service.Name == "openai" || service.Name == "azure":
		limits.Also = []string{picture.GIF, picture.WebP}
	default:
		limits.Bytes = small
		limits.Side = 5700 // a square of 33 megapixels
	}
	if service.Name == "groq" {
		limits.Count = 5
		limits.TotalBytes = small
	}
	return limits
}

// FitImage returns the parts that stand for an image part in a request, and tells notify the first time
// that they differ from it. The conversation keeps the original, for a model that can take more.
// An optional image that cannot be sent gives way to a note, where any other is an error.
func (c *Client) FitImage(ctx context.Context, part message.Part, notify func(string)) ([]message.Part, error) {
	return c.fitImage(ctx, part, part.Image.Optional, notify)
}

func imageLeftOut() []message.Part {
	return []message.Part{message.Text("[An image was here, which this model cannot be shown.]")}
}

func (c *Client) fitImage(
	ctx context.Context, part message.Part, dispensable bool, notify func(string),
) ([]message.Part, error) {
	if known, found := c.fitted.Load(part.Image); found {
		return known.([]message.Part), nil
	}
	name, _ := part.Attachment()
	parts, err := c.convertImage(ctx, name, part.Image, notify)
	switch {
	case err == nil:
		c.fitted.Store(part.Image, parts)
	case dispensable && ctx.Err() == nil:
		c.tellOnce(part.Image, notify, fmt.Sprintf("%s is left out: %v", name, err))
		return imageLeftOut(), nil
	}
	return parts, err
}

func (c *Client) convertImage(
	ctx context.Context, name string, image *message.Image, notify func(string),
) ([]message.Part, error) {
	if err := c.checkVision(ctx); err != nil {
		return nil, err
	}
	fitted, err := picture.Fit(ctx, image, c.imageLimits())
	if err != nil {
		return nil, err
	}
	var parts []message.Part
	switch first := fitted.Images[0]; {
	case fitted.Note != "":
		notify(name + ": " + fitted.Note)
		parts = append(parts, message.Text("[Attached, "+name+": "+fitted.Note+".]"))
	case first != image:
		notify(fmt.Sprintf("converted an image to what %s takes: %s to %s",
			c.Endpoint.Provider, describeImage(image), describeImage(first)))
	}
	for _, piece := range fitted.Images {
		parts = append(parts, message.Part{Kind: message.ImagePart, Image: piece})
	}
	return parts, nil
}

func describeImage(image *message.Image) string {
	return fmt.Sprintf("%s of %d KB", picture.Name(image.MediaType), (len(image.Data)+999)/1000)
}

// fitImages returns history with its images fitted. One that is optional or from an earlier turn is
// replaced by a note if this model cannot be given it, so that the conversation can go on.
func (c *Client) fitImages(
	ctx context.Context, history []message.Message, features *wire.Features, notify func(string),
) ([]message.Message, error) {
	history = slices.Clone(history)
	earlier := false
	for i, m := range slices.Backward(history) {
		history[i].Parts = nil
		for _, part := range m.Parts {
			fitted := []message.Part{part}
			var err error
			switch {
			case part.Image == nil:
			case earlier && !features.Use(wire.PastImages), part.Image.Optional && !features.Use(wire.PageImages):
				fitted = imageLeftOut()
			default:
				fitted, err = c.fitImage(ctx, part, earlier || part.Image.Optional, notify)
			}
			if err != nil {
				return nil, err
			}
			history[i].Parts = append(history[i].Parts, fitted...)
		}
		earlier = earlier || m.Role == message.User
	}
	return history, c.fitImageBudget(ctx, history, notify)
}
