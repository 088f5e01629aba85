package cli

import (
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ticktap/internal/app/account/accounttest"
)

func TestLogin(t *testing.T) {
	services := accounttest.New(t)
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/login/login.txtar"}, UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_STATE_HOME", env.WorkDir+"/state")
			env.Setenv("TICKTAP_AUTH_URL", services.URL)
			env.Setenv("APP", accounttest.ClientID)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "mode": mode, "cut": cut,
			// as NAME says who enters the next code.
			"as": func(_ *testscript.TestScript, _ bool, args []string) { services.SignInAs(args[0]) },
			// plan PATH STATUS BODY sets a service's next answer.
			"plan": func(ts *testscript.TestScript, _ bool, args []string) {
				status, err := strconv.Atoi(args[1])
				ts.Check(err)
				services.Plan(args[0], accounttest.Answer(status, args[2]))
			},
		},
	})
}
