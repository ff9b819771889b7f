package secret

import "strings"

// format is a kind of token that a service issues: a prefix, and then a run of body.
type format struct {
	prefix      string
	body        class
	least, most int // the length of the body; a most of 0 is no limit
	// public is for a prefix that only leads up to the secret, and stays.
	public bool
}

// formats has facts from the services' own documentation and from the rules of gitleaks.
var formats = [...]format{
	// Model providers. sk- is also Anthropic's, OpenRouter's and DeepSeek's.
	{prefix: "sk-", body: base64URL, least: 20},
	{prefix: "gsk_", body: alnum, least: 20},
	{prefix: "xai-", body: alnum, least: 32},
	{prefix: "pplx-", body: alnum, least: 32},
	{prefix: "csk-", body: alnum, least: 32},
	{prefix: "nvapi-", body: base64URL, least: 32},
	{prefix: "fw_", body: alnum, least: 22},
	{prefix: "r8_", body: alnum, least: 30},
	{prefix: "tgp_v1_", body: base64URL, least: 30},
	{prefix: "hf_", body: alnum, least: 30},
	{prefix: "api_org_", body: alnum, least: 30},
	{prefix: "pcsk_", body: wordChars, least: 30},
	{prefix: "lsv2_", body: wordChars, least: 30},
	{prefix: "tvly-", body: base64URL, least: 24},
	{prefix: "ABSK", body: base64Std, least: 100},
	{prefix: "bedrock-api-key-", body: base64Std, least: 28},
	// Forges and registries.
	{prefix: "ghp_", body: alnum, least: 20},
	{prefix: "gho_", body: alnum, least: 20},
	{prefix: "ghu_", body: alnum, least: 20},
	{prefix: "ghs_", body: nameChars, least: 20},
	{prefix: "ghr_", body: alnum, least: 20},
	{prefix: "github_pat_", body: wordChars, least: 22},
	{prefix: "glpat-", body: nameChars, least: 20},
	{prefix: "gldt-", body: nameChars, least: 20},
	{prefix: "glrt-", body: nameChars, least: 20},
	{prefix: "glptt-", body: nameChars, least: 20},
	{prefix: "glcbt-", body: nameChars, least: 20},
	{prefix: "gloas-", body: nameChars, least: 20},
	{prefix: "glsoat-", body: nameChars, least: 20},
	{prefix: "glagent-", body: nameChars, least: 20},
	{prefix: "GR1348941", body: base64URL, least: 20},
	{prefix: "ATATT3", body: tokenChars, least: 40},
	{prefix: "npm_", body: alnum, least: 30},
	{prefix: "pypi-Ag", body: base64URL, least: 30},
	{prefix: "rubygems_", body: alnum, least: 40},
	{prefix: "dckr_pat_", body: base64URL, least: 20},
	{prefix: "glffct-", body: nameChars, least: 20},
	{prefix: "glft-", body: nameChars, least: 20},
	{prefix: "glimt-", body: nameChars, least: 20},
	{prefix: "glwt-", body: nameChars, least: 20},
	{prefix: "AKCp", body: alnum, least: 50},
	{prefix: "cmVmd", body: alnum, least: 50},
	{prefix: "CLOJARS_", body: alnum, least: 50},
	{prefix: "sgp_", body: wordChars, least: 40},
	{prefix: "sqa_", body: alnum, least: 40},
	{prefix: "sqp_", body: alnum, least: 40},
	{prefix: "squ_", body: alnum, least: 40},
	{prefix: "rdme_", body: alnum, least: 60},
	{prefix: "dckr_oat_", body: base64URL, least: 20},
	{prefix: "bkua_", body: alnum, least: 36},
	{prefix: "CCIPAT_", body: wordChars, least: 36},
	// Clouds.
	{prefix: "AKIA", body: upper | digit, least: 16, most: 16},
	{prefix: "ASIA", body: upper | digit, least: 16, most: 16},
	{prefix: "AIza", body: base64URL, least: 30, most: 40},
	{prefix: "ya29.", body: nameChars, least: 20},
	{prefix: "GOCSPX-", body: base64URL, least: 20},
	{prefix: "1//0", body: base64URL, least: 40},
	{prefix: "dop_v1_", body: alnum, least: 32},
	{prefix: "doo_v1_", body: alnum, least: 32},
	{prefix: "dor_v1_", body: alnum, least: 32},
	{prefix: "dapi", body: lower | digit, least: 32, most: 32},
	{prefix: "sbp_", body: alnum, least: 32},
	{prefix: "sb_secret_", body: base64URL, least: 20},
	{prefix: "nfp_", body: alnum, least: 32},
	{prefix: "pscale_", body: nameChars, least: 32},
	{prefix: "tskey-", body: base64URL, least: 20},
	{prefix: "pul-", body: alnum, least: 40},
	{prefix: "ABIA", body: upper | digit, least: 16, most: 16},
	{prefix: "ACCA", body: upper | digit, least: 16, most: 16},
	{prefix: "A3T", body: upper | digit, least: 17, most: 17},
	{prefix: "LTAI", body: alnum, least: 20, most: 20},
	{prefix: "AQVN", body: base64URL, least: 35, most: 38},
	{prefix: "HRKU-", body: base64URL, least: 36},
	{prefix: "fo1_", body: base64URL, least: 43},
	{prefix: "sha256~", body: base64URL, least: 43},
	{prefix: "tk-us-", body: base64URL, least: 43},
	{prefix: "fm1a_", body: base64Std, least: 100},
	{prefix: "fm1r_", body: base64Std, least: 100},
	{prefix: "fm2_", body: base64Std, least: 100},
	{prefix: "v1.0-", body: base64URL, least: 120},
	{prefix: "dnkey-", body: base64URL, least: 60},
	{prefix: "ico-", body: alnum, least: 32},
	{prefix: "pnu_", body: alnum, least: 32},
	{prefix: "p8e-", body: alnum, least: 32},
	{prefix: "sm_aat_", body: alnum, least: 16},
	{prefix: "sm_pat_", body: alnum, least: 16},
	{prefix: "sm_sat_", body: alnum, least: 16},
	{prefix: "s-s4t2ud-", body: alnum, least: 64},
	{prefix: "s-s4t2af-", body: alnum, least: 64},
	// Stores of secrets.
	{prefix: "hvs.", body: base64URL, least: 20},
	{prefix: "hvb.", body: base64URL, least: 20},
	{prefix: "hvr.", body: base64URL, least: 20},
	{prefix: "AGE-SECRET-KEY-", body: upper | digit | hyphen, least: 40},
	{prefix: "dp.pt.", body: alnum, least: 40},
	{prefix: "dp.st.", body: nameChars, least: 40},
	{prefix: "ops_eyJ", body: tokenChars, least: 40},
	// Payments, messages and monitoring.
	{prefix: "sk_live_", body: alnum, least: 16},
	{prefix: "sk_test_", body: alnum, least: 16},
	{prefix: "rk_live_", body: alnum, least: 16},
	{prefix: "rk_test_", body: alnum, least: 16},
	{prefix: "whsec_", body: base64Std, least: 20},
	{prefix: "shpat_", body: alnum, least: 32},
	{prefix: "shpss_", body: alnum, least: 32},
	{prefix: "sq0atp-", body: base64URL, least: 22},
	{prefix: "sq0csp-", body: base64URL, least: 40},
	{prefix: "xoxb-", body: base64URL, least: 16},
	{prefix: "xoxp-", body: base64URL, least: 16},
	{prefix: "xoxa-", body: base64URL, least: 16},
	{prefix: "xoxr-", body: base64URL, least: 16},
	{prefix: "xoxs-", body: base64URL, least: 16},
	{prefix: "xoxc-", body: base64URL, least: 16},
	{prefix: "xoxe-", body: base64URL, least: 16},
	{prefix: "xapp-", body: base64URL, least: 16},
	{prefix: "SG.", body: nameChars, least: 50},
	{prefix: "SK", body: lower | digit, least: 32, most: 32},
	{prefix: "xkeysib-", body: base64URL, least: 64},
	{prefix: "lin_api_", body: alnum, least: 32},
	{prefix: "ntn_", body: alnum, least: 40},
	{prefix: "PMAK-", body: base64URL, least: 40},
	{prefix: "glsa_", body: wordChars, least: 32},
	{prefix: "sntrys_", body: tokenChars, least: 40},
	{prefix: "sntryu_", body: alnum, least: 40},
	{prefix: "v2.local.", body: nameChars, least: 40},
	{prefix: "v4.local.", body: nameChars, least: 40},
	{prefix: "sk_prod_", body: alnum, least: 16},
	{prefix: "rk_prod_", body: alnum, least: 16},
	{prefix: "shpca_", body: alnum, least: 32},
	{prefix: "shppa_", body: alnum, least: 32},
	{prefix: "shippo_live_", body: alnum, least: 32},
	{prefix: "shippo_test_", body: alnum, least: 32},
	{prefix: "EZAK", body: alnum, least: 54, most: 54},
	{prefix: "EZTK", body: alnum, least: 54, most: 54},
	{prefix: "duffel_live_", body: base64URL, least: 40},
	{prefix: "duffel_test_", body: base64URL, least: 40},
	{prefix: "fio-u-", body: base64URL, least: 40},
	{prefix: "figd_", body: base64URL, least: 40},
	{prefix: "FLWSECK_TEST-", body: base64URL, least: 12},
	{prefix: "FLWSECK-", body: base64URL, least: 32},
	{prefix: "access-sandbox-", body: base64URL, least: 36},
	{prefix: "access-development-", body: base64URL, least: 36},
	{prefix: "access-production-", body: base64URL, least: 36},
	{prefix: "xoxo-", body: base64URL, least: 16},
	{prefix: "tfp_", body: nameChars, least: 40},
	{prefix: "sk.eyJ", body: nameChars, least: 40},
	{prefix: "EAAC", body: alnum, least: 100},
	{prefix: "EAAM", body: alnum, least: 100},
	{prefix: "dt0c01.", body: nameChars, least: 80},
	{prefix: "glc_", body: base64Std, least: 32},
	{prefix: "eyJrIjoi", body: base64Std, least: 70},
	{prefix: "NRAK-", body: base64URL, least: 27},
	{prefix: "NRII-", body: base64URL, least: 27},
	{prefix: "_gitlab_session=", body: alnum, least: 32, public: true},
	// Webhooks.
	{prefix: "hooks.slack.com/services/", body: alnum | slash, least: 20, public: true},
	{prefix: "hooks.slack.com/workflows/", body: alnum | slash, least: 20, public: true},
	{prefix: "hooks.slack.com/triggers/", body: alnum | slash, least: 20, public: true},
	{prefix: "discord.com/api/webhooks/", body: base64URL | slash, least: 30, public: true},
	{prefix: "discordapp.com/api/webhooks/", body: base64URL | slash, least: 30, public: true},
	{prefix: "/IncomingWebhook/", body: base64URL | slash, least: 32, public: true},
	{prefix: telegramPrefix, body: base64URL, least: 30, most: 36, public: true},
}

// telegramPrefix follows a bot's number, and its letters belong to the secret.
const telegramPrefix = ":AA"

func (f *format) find(s *scanner, at int) {
	const sampled = 128 // is enough to judge by, and more than any least or most
	if at < s.tokensRead {
		return
	}
	start, body := at, at+len(f.prefix)
	end := f.body.skip(upTo(s.text, body+sampled), body)
	s.readTo(body, end)
	switch sample := strings.TrimRight(s.text[body:end], "."); {
	case len(sample) < f.least, f.most > 0 && len(sample) > f.most, !looksIssued(sample):
		return
	case f.most > 0 && alnum.at(s.text, end):
		return
	case f.prefix == telegramPrefix:
		if at < 5 || !digit.all(s.text[at-5:at]) {
			return
		}
		start++
	case f.public:
		start = body
	}
	end = f.body.skip(s.text, end)
	s.readTo(body, end)
	s.tokensRead = dot.skipBack(s.text, end)
	s.addCertain(body, start, s.tokensRead)
}

// looksIssued tells a token's body from a name such as that in sk-learn-0-24-release-notes, and from a blank.
func looksIssued(body string) bool {
	longest := 0
	for at := 0; at < len(body); at++ {
		end := alnum.skip(body, at)
		longest = max(longest, end-at)
		at = end
	}
	kinds := classesIn(body) & alnum
	isRandom := longest >= 16 || kinds == alnum || (longest >= 10 && kinds&digit != 0) || looksDrawn(body)
	return isRandom && !isBlank(body)
}

// jwtPrefix is the base64 of the start of a JSON object.
const jwtPrefix = "eyJ"

// jwt finds a signed or an encrypted JSON Web Token: three parts or five.
func (s *scanner) jwt(at int) {
	if at < max(s.jwtsRead, s.tokensRead) {
		return
	}
	s.jwtsRead = nameChars.skip(s.text, at)
	s.readTo(at+len(jwtPrefix), s.jwtsRead)
	token := strings.TrimRight(s.text[at:s.jwtsRead], ".")
	if len(token) >= 30 && strings.Count(token, ".") >= 2 && !strings.Contains(token, "...") {
		s.tokensRead = at + len(token)
		s.addCertain(at+len(jwtPrefix), at, s.tokensRead)
	}
}
