package llm

import (
	"context"
	"fmt"
	"slices"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/message/picture"
)

// imageBudget is a service's limits on all the images of one request, those of earlier turns included.
type imageBudget struct {
	count int
	bytes int // of images and text, before base64 adds a third
	// If there are more than crowd images, each may have only crowdedSide pixels a side.
	crowd, crowdedSide int
}

func (c *Client) imageBudget() (_ imageBudget, known bool) {
	service, _ := ServiceAt(c.Protocol, c.Endpoint.Base.Host)
	switch {
	case c.Protocol == Anthropic:
		return imageBudget{count: 100, bytes: 22_000_000, crowd: 20, crowdedSide: 2000}, true
	case c.Protocol == Gemini:
		return imageBudget{count: 3000, bytes: 14_000_000}, true
	case service.Name == "openai" || service.Name == "azure":
		return imageBudget{count: 500, bytes: 36_000_000}, true
	case service.Name == "groq":
		return imageBudget{count: 5, bytes: 2_950_000}, true
	}
	return imageBudget{}, false
}

// shrinking identifies one image as it is sent under tighter limits.
type shrinking struct {
	image       *message.Image
	bytes, side int
}

// fitImageBudget changes the images in history, each of which the service would take alone, until it takes them
// together. It leaves out the oldest if they are too many, and shrinks them if they are too large.
func (c *Client) fitImageBudget(ctx context.Context, history []message.Message, notify func(string)) error {
	budget, known := c.imageBudget()
	if !known {
		return nil
	}
	images := imagesIn(history)
	if extra := len(images) - budget.count; extra > 0 {
		if present := len(imagesIn(history[len(message.Rewind(history)):])); present > budget.count {
			cause := fmt.Sprintf("the message has %d images, and %s takes at most %d",
				present, c.Endpoint.Provider, budget.count)
			return problem.Usage(cause, "send them in several messages")
		}
		c.tellOnce(images[extra-1].Image, notify, fmt.Sprintf("%s takes at most %d images, so the oldest %s left out",
			c.Endpoint.Provider, budget.count, either(extra == 1, "is", fmt.Sprint(extra, " are"))))
		for _, part := range images[:extra] {
			*part = imageLeftOut()[0]
		}
		images = images[extra:]
	}
	limits := budget.share(c.imageLimits(), images, message.TextSize(history))
	if usual := c.imageLimits(); limits.Bytes == usual.Bytes && limits.Side == usual.Side {
		return nil
	}
	return c.shrink(ctx, images, limits, notify)
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func imagesIn(history []message.Message) []*message.Part {
	var images []*message.Part
	for _, m := range history {
		for i := range m.Parts {
			if m.Parts[i].Image != nil {
				images = append(images, &m.Parts[i])
			}
		}
	}
	return images
}

// share returns the limits under which all of images fit. The size goes down by halves, so that it stays the
// same, and caches hit, as a conversation grows.
func (b imageBudget) share(limits picture.Limits, images []*message.Part, textSize int) picture.Limits {
	const leastBytes = 50_000
	if b.crowd > 0 && len(images) > b.crowd {
		limits.Side = b.crowdedSide
	}
	for ; limits.Bytes > 2*leastBytes; limits.Bytes /= 2 {
		total := textSize
		for _, part := range images {
			total += min(len(part.Image.Data), limits.Bytes)
		}
		if total <= b.bytes {
			break
		}
	}
	limits.Count = 1
	return limits
}

func (c *Client) shrink(ctx context.Context, images []*message.Part, limits picture.Limits, notify func(string)) error {
	newlyShrunk := 0
	for _, part := range slices.Backward(images) {
		key := shrinking{part.Image, limits.Bytes, limits.Side}
		if known, found := c.fitted.Load(key); found {
			part.Image = known.(*message.Image)
			continue
		}
		fitted, err := picture.Fit(ctx, part.Image, limits)
		if err != nil {
			return err
		}
		if fitted.Images[0] != part.Image {
			newlyShrunk++
		}
		part.Image = fitted.Images[0]
		c.fitted.Store(key, part.Image)
	}
	if newlyShrunk > 0 {
		notify(fmt.Sprintf("shrank %s, so that %s takes all %d in one request",
			amount.Of(newlyShrunk, "image"), c.Endpoint.Provider, len(images)))
	}
	return nil
}

// tellOnce gives a notice about an image's absence, unless one has been given.
func (c *Client) tellOnce(image *message.Image, notify func(string), notice string) {
	_, told := c.leftOut.LoadOrStore(image, true)
	if !told {
		notify(notice)
	}
}
