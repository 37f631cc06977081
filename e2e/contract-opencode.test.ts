import { driver } from './engines/opencode.ts'
import { engineContract } from './harness/contract.ts'

engineContract(driver)
