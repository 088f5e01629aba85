package event

// StandPose is how an armour stand's parts are turned, in degrees about x, y and z.
type StandPose struct {
	Head     Vec `json:"head"`
	Body     Vec `json:"body"`
	LeftArm  Vec `json:"left_arm"`
	RightArm Vec `json:"right_arm"`
	LeftLeg  Vec `json:"left_leg"`
	RightLeg Vec `json:"right_leg"`
}

// StandPoseFields are the fields of a [StandPose].
const StandPoseFields = FieldHeadPose | FieldBodyPose | FieldLeftArmPose | FieldRightArmPose | FieldLeftLegPose | FieldRightLegPose

// Part returns the angles that one of [StandPoseFields] sets, or nil for another field.
func (p *StandPose) Part(field Fields) *Vec {
	switch field {
	case FieldHeadPose:
		return &p.Head
	case FieldBodyPose:
		return &p.Body
	case FieldLeftArmPose:
		return &p.LeftArm
	case FieldRightArmPose:
		return &p.RightArm
	case FieldLeftLegPose:
		return &p.LeftLeg
	case FieldRightLegPose:
		return &p.RightLeg
	}
	return nil
}
