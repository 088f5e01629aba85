package rule

var displayRules = []*Rule{}
