import { driver } from './engines/grok.ts'
import { engineContract } from './harness/contract.ts'

engineContract(driver)
