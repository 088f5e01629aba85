package rule

var followerRules = []*Rule{}
